// What starts from a pixel and its depth: colour for the depth camera's pixels, and points.
#include "depth/rig.h"

#define NEWTON_STEPS 24
#define NUDGE 0x1p-10f
#define CLOSE_ENOUGH 0.01f  // Pixels.

// The ray that lands on a pixel, as in Lens.unproject. Clears `wanted` where none does.
INLINE LensPoint unproject(const Lens* lens, float fold_squared, LensPoint pixel, mask* wanted) {
  const LensPoint target = {(pixel.x - lens->cx) / lens->fx, (pixel.y - lens->cy) / lens->fy};
  const float fold = sqrt(fold_squared);
  const floats start = smaller(1.0f, 0.7f * fold * rsqrt(squared_radius(target)));
  LensPoint ray = {start * target.x, start * target.y};
  for (int step = 0;; step++) {
    const LensPoint at = distort_ray(lens, ray);
    const LensPoint miss = {target.x - at.x, target.y - at.y};
    const mask searching =
        *wanted && !(squared_radius(miss) * (lens->fx * lens->fy) < CLOSE_ENOUGH * CLOSE_ENOUGH);
    if (!any_lane(searching) || step == NEWTON_STEPS) {
      *wanted = *wanted && !searching;
      return ray;
    }
    const LensPoint right = distort_ray(lens, (LensPoint){ray.x + NUDGE, ray.y});
    const LensPoint below = distort_ray(lens, (LensPoint){ray.x, ray.y + NUDGE});
    const floats a = right.x - at.x;
    const floats b = below.x - at.x;
    const floats c = right.y - at.y;
    const floats d = below.y - at.y;
    const floats scale = NUDGE / (a * d - b * c);
    const LensPoint move = {scale * (d * miss.x - b * miss.y), scale * (a * miss.y - c * miss.x)};
    const floats room = fold - sqrt(squared_radius(ray));
    const floats damping = smaller(1.0f, 0.5f * room * rsqrt(squared_radius(move)));
    ray.x = searching ? ray.x + damping * move.x : ray.x;
    ray.y = searching ? ray.y + damping * move.y : ray.y;
  }
}

INLINE floats depth_in_row(global const uchar* image, Layout layout, int x, int y) {
  return gather_depth(image, layout, min(x + LANE_NUMBERS, (ints)(layout.width - 1)), y);
}

INLINE LensPoint pixels_in_row(int x, int y) {
  return (LensPoint){convert_floats(x + LANE_NUMBERS), (floats)y};
}

// Three floats a pixel: metres in the colour camera's frame, or NaN.
kernel void lift(Rig rig, global const uchar* restrict registered, Layout registered_layout,
                 global uchar* restrict points, Layout layout) {
  FOR_EACH_POSITION(x, y, layout.width, layout.height) {
    const floats depth = depth_in_row(registered, registered_layout, x, y);
    mask valid = depth > 0.0f && depth < INFINITY;
    const LensPoint ray =
        unproject(&rig.output_lens, rig.output_fold_squared, pixels_in_row(x, y), &valid);
    const floats metres = valid ? depth * rig.metres_per_unit : NAN;
    float lanes[3][LANES];
    store_lanes(ray.x * metres, lanes[0]);
    store_lanes(ray.y * metres, lanes[1]);
    store_lanes(metres, lanes[2]);
    global float* row = (global float*)(points + row_start(layout, y));
    FOR_EACH_LANE(lane, x, layout.width) {
      vstore3((float3)(lanes[0][lane], lanes[1][lane], lanes[2][lane]), x + lane, row);
    }
  }
}

// Whether any of the occluders around a position is clearly in front of a point.
INLINE mask is_hidden(const Rig* rig, global const uchar* occluders, Layout layout, LensPoint at,
                      floats depth) {
  const Span x = span_around(at.x, layout.width);
  const Span y = span_around(at.y, layout.height);
  const float rounding = FLOAT_DEPTH ? 0.0f : 0.5f;
  // Wide enough for the noise and the slope of the point's own surface.
  const float margin = 1.0f + rig->surface_thickness;
  mask hidden = 0;
  for (int corner = 0; corner < 4; corner++) {
    const floats other = gather_depth(occluders, layout, corner_x(x, corner), corner_y(y, corner));
    hidden = hidden || (other > 0.0f && (other + rounding) * margin < depth);
  }
  return hidden;
}

// `channels` holds the positions of red, green and blue in a pixel, and the pixel's size.
INLINE ints bilinear_rgb(global const uchar* image, Layout layout, int4 channels, LensPoint at) {
  const Span x = span_around(at.x, layout.width);
  const Span y = span_around(at.y, layout.height);
  const int positions[3] = {channels.x, channels.y, channels.z};
  ints packed = 0;
  for (int channel = 0; channel < 3; channel++) {
    floats sum = 0.5f;
    for (int corner = 0; corner < 4; corner++) {
      const ints offset = corner_y(y, corner) * layout.stride + corner_x(x, corner) * channels.w;
      const ints value = gather_lanes(image + layout.offset + positions[channel], offset);
      sum += convert_floats(value) * corner_weight(x, y, corner);
    }
    packed |= convert_ints(sum) << (8 * channel);
  }
  return packed;
}

// Paints the depth camera's pixels. Those that the colour camera cannot see become transparent
// black. `output_channels` holds the positions of red, green, blue and alpha.
kernel void paint(Rig rig, global const uchar* restrict depth, Layout depth_layout,
                  global const uchar* restrict occluders, Layout occluders_layout,
                  global const uchar* restrict color, Layout color_layout, int4 color_channels,
                  global uchar* restrict output, Layout layout, int4 output_channels) {
  FOR_EACH_POSITION(x, y, layout.width, layout.height) {
    const floats measured = corrected_depth(&rig, depth_in_row(depth, depth_layout, x, y));
    mask visible = measured > 0.0f;
    const LensPoint ray =
        unproject(&rig.depth_lens, rig.depth_fold_squared, pixels_in_row(x, y), &visible);
    const Point point = to_color_frame(&rig, ray, measured);
    const LensPoint seen = {point.x / point.z, point.y / point.z};
    const LensPoint at = project_ray(&rig.output_lens, seen);
    visible = visible && point.z > 0.0f && squared_radius(seen) <= rig.output_fold_squared &&
              is_within(at, occluders_layout, 0.5f) &&
              !is_hidden(&rig, occluders, occluders_layout, at, point.z);

    const LensPoint in_color = {
        (at.x + 0.5f) * ((float)color_layout.width / occluders_layout.width) - 0.5f,
        (at.y + 0.5f) * ((float)color_layout.height / occluders_layout.height) - 0.5f};
    const ints rgb = bilinear_rgb(color, color_layout, color_channels, in_color);
    int rgba[LANES];
    store_lanes(visible ? rgb | (int)0xff000000 : 0, rgba);
    FOR_EACH_LANE(lane, x, layout.width) {
      global uchar* pixel = output + row_start(layout, y) + 4 * (x + lane);
      pixel[output_channels.x] = rgba[lane];
      pixel[output_channels.y] = rgba[lane] >> 8;
      pixel[output_channels.z] = rgba[lane] >> 16;
      pixel[output_channels.w] = rgba[lane] >> 24;
    }
  }
}
