// Warps for one pixel format, filter and kind of mapping. WarpProgram.java supplies the defines.
#include "warp/direct.h"

#if TILED
#include "warp/tiled.h"
#endif
