// HOG for one geometry. HogProgram.java supplies the defines.
#include "hog/arithmetic.h"
#include "hog/pack.h"
#include "hog/windows.h"

#if TILED
#include "hog/blocks_tiled.h"
#else
#include "hog/blocks_plain.h"
#endif
