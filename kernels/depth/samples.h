// Turns one of the depth camera's rays into a sample of the surface, as the colour camera sees it.
#pragma once

#include "depth/cells.h"
#include "depth/readings.h"

INLINE floats lattice_ray(LatticeAxis axis, floats index) {
  const floats in_core = smaller(larger(index, axis.core_first), axis.core_last);
  return axis.first_core_ray + (in_core - axis.core_first) * axis.core_step +
         (index - in_core) * axis.outer_step;
}

INLINE floats lattice_step(LatticeAxis axis, floats index) {
  return index > axis.core_first && index < axis.core_last ? (floats)axis.core_step
                                                           : axis.outer_step;
}

typedef struct {
  mask valid;
  LensPoint pixel;
  floats depth;
  floats spacing;  // At most how many output pixels lie between this sample and the next.
  ints source;
} Sample;

// How far a step along both axes of the lattice can move a sample along one axis of the output,
// times the sample's depth over the focal length. A slope adds parallax.
INLINE floats lattice_reach(const Rig* rig, int axis, floats seen, LensPoint step, floats depth,
                            floats slope) {
  const floats along_x = fabs(rig->rotation[axis][0] - seen * rig->rotation[2][0]);
  const floats along_y = fabs(rig->rotation[axis][1] - seen * rig->rotation[2][1]);
  const floats baseline = fabs(rig->translation[axis] - seen * rig->translation[2]);
  return depth * (along_x * step.x + along_y * step.y) + baseline * slope;
}

INLINE Sample sample_along(const Rig* rig, DepthFrame frame, LensPoint ray, LensPoint step,
                           mask wanted) {
  const LensPoint at = project_ray(&rig->depth_lens, ray);
  const mask seen =
      wanted && squared_radius(ray) <= rig->depth_fold_squared && is_within(at, frame.layout, SNAP);
  Sample sample = {0};
  if (!any_lane(seen)) {
    return sample;
  }
  const Reading reading = read_depth(rig, frame, at, seen);
  if (!any_lane(reading.depth > 0.0f)) {
    return sample;
  }
  const Point point = to_color_frame(rig, ray, reading.depth);
  const floats per_depth = quotient(1.0f, point.z);
  const LensPoint output_ray = {point.x * per_depth, point.y * per_depth};
  sample.valid = seen && reading.depth > 0.0f && point.z >= MIN_DEPTH && point.z < MAX_DEPTH &&
                 squared_radius(output_ray) <= rig->output_fold_squared;
  sample.pixel = project_ray(&rig->output_lens, output_ray);
  sample.depth = point.z;
  sample.source = reading.source;

  // A slope in whole units is a staircase, whose next step may be just past this sample.
  const floats range = larger(reading.range, FLOAT_DEPTH ? 0.0f : 1.0f);
  const floats pixels_per_step = larger(rig->depth_lens.fx * step.x, rig->depth_lens.fy * step.y);
  const floats slope = quotient(2.0f * pixels_per_step * range, reading.depth);
  sample.spacing =
      rig->output_lens_stretch * per_depth *
      larger(rig->output_lens.fx * lattice_reach(rig, 0, output_ray.x, step, reading.depth, slope),
             rig->output_lens.fy * lattice_reach(rig, 1, output_ray.y, step, reading.depth, slope));
  return sample;
}
