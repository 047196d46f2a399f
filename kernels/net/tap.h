#pragma once

// One term of a resampled position. A negative source reads the fill value.
typedef struct {
  int source;
  float weight;
} Tap;
