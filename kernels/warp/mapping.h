// Where in the source each destination pixel comes from. Mapping.java writes the structs.
#pragma once

#include "warp/position.h"
#include "warp/vectors.h"

#define AFFINE 0
#define PERSPECTIVE 1
#define UNDISTORT 2
#define REMAP 3

#if MAPPING == AFFINE
#include "warp/affine.h"
#elif MAPPING == PERSPECTIVE
#include "warp/perspective.h"
#elif MAPPING == UNDISTORT
#include "warp/undistort.h"
#else
#include "warp/remap.h"
#endif

// The C++ layer passes every kind of mapping at one size.
typedef struct {
  Mapping mapping;
  int unused[36 - sizeof(Mapping) / sizeof(int)];
} PaddedMapping;

// For a kernel whose parameters end in `PaddedMapping padded MAP_PARAMETERS`. The pixels of one
// column share an anchor, whose row starts as NO_ROW.
#define NO_ROW -1
#if MAPPING == PERSPECTIVE || MAPPING == UNDISTORT
#include "warp/anchor.h"
#define MAP_PARAMETERS
#define POSITION_OF(x, y, anchor) position_from(anchor, padded.mapping, x, y)
#else
typedef struct {
  int row;
} Anchor;
#if MAPPING == REMAP
#define MAP_PARAMETERS \
  , global const uchar *map_x, Layout layout_x, global const uchar *map_y, Layout layout_y
#define POSITION_OF(x, y, anchor) \
  position_of(padded.mapping, x, y, map_x, layout_x, map_y, layout_y)
#else
#define MAP_PARAMETERS
#define POSITION_OF(x, y, anchor) position_of(padded.mapping, x, y)
#endif
#endif
