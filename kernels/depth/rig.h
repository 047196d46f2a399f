// The two cameras, and depth images. Lengths are in the depth image's own unit.
#pragma once

#include "depth/positions.h"

#define LENS_REAL floats
#include "common/lens.h"

#if FLOAT_DEPTH
typedef float depth_value;
typedef floats depth_values;
#else
typedef ushort depth_value;
typedef ushorts depth_values;
#endif

// A position this close to a pixel's centre is on it. That is well over float rounding, so cameras
// whose pixels line up exactly give the same answer on every device.
#define SNAP (1.0f / 512)

// One axis of the lattice of rays that sample the depth image; see LatticeAxis.java.
typedef struct {
  float core_first;
  float core_last;
  float first_core_ray;
  float core_step;
  float outer_step;
} LatticeAxis;

// Rig.java fills this, and depth_kernels.cpp knows its size.
typedef struct {
  Lens depth_lens;
  Lens output_lens;
  float depth_fold_squared;
  float output_fold_squared;
  float rotation[3][3];
  float translation[3];
  float depth_shift;
  float nearest;
  float farthest;
  float edge_limit;
  float surface_thickness;  // Samples within this fraction of the nearest are on its surface.
  float metres_per_unit;
  float output_lens_stretch;
  LatticeAxis lattice_x;
  LatticeAxis lattice_y;
} Rig;

typedef struct {
  floats x, y, z;
} Point;

// The one or two pixels on either side of a position, along one axis.
typedef struct {
  ints low, high;
  floats high_weight;
} Span;

INLINE floats squared_radius(LensPoint ray) { return ray.x * ray.x + ray.y * ray.y; }

// From the first pixel's centre to the last, and less than `margin` beyond. False for NaN.
INLINE mask is_within(LensPoint pixel, Layout image, floats margin) {
  return pixel.x > -margin && pixel.x < (float)(image.width - 1) + margin && pixel.y > -margin &&
         pixel.y < (float)(image.height - 1) + margin;
}

// Any position is safe: it is moved into the image.
INLINE Span span_around(floats position, int size) {
  const floats inside = smaller(larger(position, 0.0f), size - 1.0f);
  const ints low = convert_ints(inside + SNAP);
  const floats past = inside - convert_floats(low);
  const mask between = past > SNAP;
  return (Span){low, between ? low + 1 : low, between ? past : 0.0f};
}

INLINE ints closest_pixel(Span span) { return span.high_weight > 0.5f ? span.high : span.low; }

// The four pixels around a position are corners 0 to 3, in reading order.
INLINE ints corner_x(Span x, int corner) { return corner & 1 ? x.high : x.low; }
INLINE ints corner_y(Span y, int corner) { return corner & 2 ? y.high : y.low; }

INLINE floats corner_weight(Span x, Span y, int corner) {
  return (corner & 1 ? x.high_weight : 1.0f - x.high_weight) *
         (corner & 2 ? y.high_weight : 1.0f - y.high_weight);
}

INLINE floats gather_depth(global const uchar* image, Layout layout, ints x, ints y) {
  global const depth_value* first = (global const depth_value*)(image + layout.offset);
  const ints at = y * (layout.stride / (int)sizeof(depth_value)) + x;
  const depth_values values = gather_lanes(first, at);
  return convert_floats(values);
}

// Shifted and clipped; zero where the sensor measured nothing.
INLINE floats corrected_depth(const Rig* rig, floats raw) {
  const floats shifted = raw + rig->depth_shift;
  return raw > 0.0f && shifted >= rig->nearest && shifted <= rig->farthest ? shifted : 0.0f;
}

INLINE floats color_coordinate(const Rig* rig, int axis, LensPoint ray, floats depth) {
  const floats turned =
      rig->rotation[axis][0] * ray.x + rig->rotation[axis][1] * ray.y + rig->rotation[axis][2];
  return turned * depth + rig->translation[axis];
}

// The point on one of the depth camera's rays, in the colour camera's frame.
INLINE Point to_color_frame(const Rig* rig, LensPoint ray, floats depth) {
  return (Point){color_coordinate(rig, 0, ray, depth), color_coordinate(rig, 1, ray, depth),
                 color_coordinate(rig, 2, ray, depth)};
}
