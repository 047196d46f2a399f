// HOG for one geometry. HogProgram.java supplies the defines.
#include "hog/arithmetic.h"
#include "hog/descriptors.h"
#include "hog/hits.h"
#include "hog/pack.h"

#if PIPELINED
#include "hog/scores_pipelined.h"
#else
#include "hog/scores_patched.h"
#endif

#if TILED
#include "hog/blocks_tiled.h"
#else
#include "hog/blocks_plain.h"
#endif
