// All that goes back to the host, as Findings.java reads it: the counts, then a list of peaks for
// each part, then one list of limbs. Lists are in no order, and counts go on past their ends.
#pragma once

#include "common/image.h"
#include "common/lanes.h"

// MapReader.java writes it.
typedef struct {
  int peak_capacity;  // For each part.
  int limb_capacity;
  float peak_threshold;
  float peak_shift;  // Added to both coordinates.
  float field_threshold;
  int field_percent;   // More than this share of a limb's samples must pass that threshold.
  float short_length;  // Peaks that are closer than this are joined whatever the field says.
  float short_score;
} Rules;

typedef struct {
  int peaks[PARTS];
  int limbs;
  int saw_non_finite;
} Counts;

typedef struct {
  float x, y, score;
  int pixel;  // In row order.
} Peak;

typedef struct {
  int ends;  // The kind of limb, then the places of its two peaks in their lists.
  float score;
} Limb;

INLINE global Counts* counts_in(global uchar* findings, Layout layout) {
  return (global Counts*)(findings + layout.offset);
}

INLINE global Peak* peaks_after(global Counts* counts, Rules rules, int part) {
  return (global Peak*)(counts + 1) + part * rules.peak_capacity;
}

INLINE global Limb* limbs_after(global Counts* counts, Rules rules) {
  return (global Limb*)peaks_after(counts, rules, PARTS);
}

INLINE int ends_of(int kind, int from, int to) {
  return (kind << PLACE_BITS | from) << PLACE_BITS | to;
}

kernel void clear_counts(global uchar* findings, Layout layout) {
  const Counts none = {{0}, 0, 0};
  *counts_in(findings, layout) = none;
}
