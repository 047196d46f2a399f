// Reads the depth frame between its pixels, without making anything up between two surfaces.
#pragma once

#include "depth/rig.h"

typedef struct {
  global const uchar* pixels;
  Layout layout;
  // Where pixels disagree, the closest one stands in. That is too rough for a result, but tells
  // what blocks the view.
  bool keeps_edges;
} DepthFrame;

typedef struct {
  floats depth;  // Zero for none.
  floats range;  // Between the nearest and the farthest pixel of this surface around it.
  ints source;   // The closest pixel that it was made from, as y * width + x.
} Reading;

// Bilinear among those of the four pixels that agree with their mean, if three or four do.
INLINE Reading read_at_edge(const Rig* rig, DepthFrame frame, Span x, Span y, const floats raw[4]) {
  floats square[4];
  UNROLL
  for (int corner = 0; corner < 4; corner++) {
    square[corner] = corrected_depth(rig, raw[corner]);
  }
  // On a row or column of pixel centres, the next one has no say.
  const mask between_columns = x.high_weight > 0.0f;
  const mask between_rows = y.high_weight > 0.0f;
  const floats upper_right = between_columns ? square[1] : square[0];
  const floats lower_right = between_columns ? square[3] : square[2];
  const floats depths[4] = {square[0], upper_right, between_rows ? square[2] : square[0],
                            between_rows ? lower_right : upper_right};

  floats sum = 0.0f;
  floats measured = 0.0f;
  UNROLL
  for (int corner = 0; corner < 4; corner++) {
    sum += depths[corner];
    measured += depths[corner] > 0.0f ? (floats)1.0f : 0.0f;
  }

  // Comparisons with the mean are multiplied by the count, which saves a division.
  const floats tolerance = rig->edge_limit * sum;
  const floats reach = between_columns && between_rows ? tolerance : 2.0f * tolerance;
  floats nearest = INFINITY;
  floats farthest = 0.0f;
  UNROLL
  for (int corner = 0; corner < 4; corner++) {
    const mask on_surface = fabs(square[corner] * measured - sum) < reach;
    nearest = smaller(nearest, on_surface ? square[corner] : INFINITY);
    farthest = larger(farthest, on_surface ? square[corner] : 0.0f);
  }

  // Averaging differences keeps a flat wall exact.
  floats agreeing = 0.0f;
  floats offsets = 0.0f;
  floats total = 0.0f;
  floats heaviest = 0.0f;
  ints source = 0;
  UNROLL
  for (int corner = 0; corner < 4; corner++) {
    const mask agrees = fabs(depths[corner] * measured - sum) < tolerance;
    const floats weight = agrees ? corner_weight(x, y, corner) : 0.0f;
    agreeing += agrees ? (floats)1.0f : 0.0f;
    offsets += weight * (depths[corner] - farthest);
    total += weight;
    source =
        weight > heaviest ? corner_y(y, corner) * frame.layout.width + corner_x(x, corner) : source;
    heaviest = larger(heaviest, weight);
  }

  floats stand_in = 0.0f;
  if (frame.keeps_edges) {
    stand_in = corrected_depth(
        rig, gather_depth(frame.pixels, frame.layout, closest_pixel(x), closest_pixel(y)));
  }
  const mask blends = agreeing > 2.5f;
  return (Reading){blends ? farthest + quotient(offsets, total) : stand_in,
                   blends ? farthest - nearest : 0.0f, source};
}

// Most positions lie inside a surface or inside a hole, and skip the edge test.
INLINE Reading read_depth(const Rig* rig, DepthFrame frame, LensPoint at, mask wanted) {
  const Span x = span_around(at.x, frame.layout.width);
  const Span y = span_around(at.y, frame.layout.height);
  // Oclgrind misreads a scalar here.
  const ints right = min(x.low + 1, (ints)(frame.layout.width - 1));
  const ints below = min(y.low + 1, (ints)(frame.layout.height - 1));
  floats raw[4];
  UNROLL
  for (int corner = 0; corner < 4; corner++) {
    raw[corner] = gather_depth(frame.pixels, frame.layout, corner & 1 ? right : x.low,
                               corner & 2 ? below : y.low);
  }
  const floats least = smaller(smaller(raw[0], raw[1]), smaller(raw[2], raw[3]));
  const floats most = larger(larger(raw[0], raw[1]), larger(raw[2], raw[3]));
  const floats upper = raw[0] + x.high_weight * (raw[1] - raw[0]);
  const floats lower = raw[2] + x.high_weight * (raw[3] - raw[2]);
  const floats blended = upper + y.high_weight * (lower - upper) + rig->depth_shift;

  // `least` and `most` may pass over a NaN, but `blended` does not.
  const mask is_number = FLOAT_DEPTH ? !isnan(blended) : wanted;
  const mask inside = is_number && most - least < rig->edge_limit * corrected_depth(rig, least) &&
                      most + rig->depth_shift <= rig->farthest;
  const mask at_edge = wanted && !inside && !(is_number && most == 0.0f);
  Reading reading = {inside ? blended : 0.0f, most - least,
                     closest_pixel(y) * frame.layout.width + closest_pixel(x)};
  if (any_lane(at_edge)) {
    const Reading edge = read_at_edge(rig, frame, x, y, raw);
    reading.depth = at_edge ? edge.depth : reading.depth;
    reading.range = at_edge ? edge.range : reading.range;
    reading.source = at_edge ? edge.source : reading.source;
  }
  return reading;
}
