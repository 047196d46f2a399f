// Warps for one pixel format, filter and kind of mapping. WarpProgram.java supplies the defines.

// These come first because a header is inserted where it is first named, under any condition.
#include "warp/patch.h"
#include "warp/sample.h"
#include "warp/store.h"

#if LANES > 1
#include "warp/swept.h"
#else
#include "warp/direct.h"
#endif

#if TILED
#include "warp/tiled.h"
#endif
