// OpenCV's camera model. Define LENS_REAL as a float vector type to work on several rays at once.
#pragma once

#include "common/quotient.h"

#ifndef LENS_REAL
#define LENS_REAL float
#endif

// In the order of org.oclvision.Lens.toFloatArray.
typedef struct {
  float fx, fy, cx, cy;
  float k1, k2, p1, p2, k3, k4, k5, k6;
} Lens;

// A pixel position, or the ray through (x, y, 1).
typedef struct {
  LENS_REAL x, y;
} LensPoint;

// Where a ray would land if the lens had no distortion.
static inline LensPoint pinhole_pixel(const Lens* lens, LensPoint ray) {
  return (LensPoint){lens->fx * ray.x + lens->cx, lens->fy * ray.y + lens->cy};
}

// Meaningful only within Lens.foldRadius of the axis.
static inline LensPoint distort_ray(const Lens* lens, LensPoint ray) {
  const LENS_REAL r2 = ray.x * ray.x + ray.y * ray.y;
  const LENS_REAL radial = quotient(1.0f + r2 * (lens->k1 + r2 * (lens->k2 + r2 * lens->k3)),
                                    1.0f + r2 * (lens->k4 + r2 * (lens->k5 + r2 * lens->k6)));
  // Both tangential polynomials are this multiple of the ray, plus r2 times (p2, p1).
  const LENS_REAL scale = radial + 2.0f * (lens->p2 * ray.x + lens->p1 * ray.y);
  return (LensPoint){scale * ray.x + lens->p2 * r2, scale * ray.y + lens->p1 * r2};
}

// Where a ray lands in the raw image.
static inline LensPoint project_ray(const Lens* lens, LensPoint ray) {
  return pinhole_pixel(lens, distort_ray(lens, ray));
}
