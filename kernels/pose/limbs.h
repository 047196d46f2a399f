// Scores every pair of peaks that a limb could join, by how well the limb's field points from one
// to the other. A work-group takes one pair at a time, and shares out its samples.
#pragma once

#include "pose/findings.h"
#include "pose/maps.h"

#define FEWEST_SAMPLES 5
#define MOST_SAMPLES 25
#define SHORTEST_LIMB 1e-6f

typedef struct {
  int from, to;  // Parts.
  int field;     // The channel of x, which that of y follows.
} LimbKind;

constant LimbKind KINDS[] = {LIMB_KINDS};

typedef struct {
  float2 start, extent;
  float length;
  int samples;
  int misses_allowed;
} Segment;

INLINE Segment segment_between(Peak from, Peak to, Rules rules) {
  const float2 extent = (float2)(to.x - from.x, to.y - from.y);
  const float length = sqrt(extent.x * extent.x + extent.y * extent.y);
  const int wanted = sqrt(5.0f * fmax(fabs(extent.x), fabs(extent.y))) + 0.5f;
  const int samples = length > SHORTEST_LIMB ? clamp(wanted, FEWEST_SAMPLES, MOST_SAMPLES) : 0;
  const Segment segment = {(float2)(from.x, from.y), extent, length, samples,
                           samples - (samples * rules.field_percent / 100 + 1)};
  return segment;
}

// Stops once the pair has failed, which score_of() sees before it reaches a sample left out.
INLINE void sample_field(global const float* cells, Maps maps, Rules rules, int field,
                         Segment segment, global Counts* counts, local float* alignments) {
  int misses = 0;
  for (int m = get_local_id(0); m < segment.samples && misses <= segment.misses_allowed;
       m += PAIR_ITEMS) {
    const float2 point = segment.start + (float)m * (segment.extent / (float)segment.samples);
    const int x = clamp((int)(point.x + 0.5f), 0, maps.width - 1);
    const int y = clamp((int)(point.y + 0.5f), 0, maps.height - 1);
    const float alignment = (merged_value(cells, maps, field, x, y) * segment.extent.x +
                             merged_value(cells, maps, field + 1, x, y) * segment.extent.y) /
                            segment.length;
    if (!isfinite(alignment)) {
      atomic_or(&counts->saw_non_finite, 1);
    }
    alignments[m] = alignment;
    misses += !(alignment > rules.field_threshold);
  }
}

// Zero for no limb.
INLINE float score_of(Segment segment, Rules rules, local const float* alignments) {
  float sum = 0.0f;
  int misses = 0;
  for (int m = 0; m < segment.samples && misses <= segment.misses_allowed; m++) {
    const bool passes = alignments[m] > rules.field_threshold;
    sum += passes ? alignments[m] : 0.0f;
    misses += !passes;
  }
  if (misses <= segment.misses_allowed) {
    return sum / (segment.samples - misses);
  }
  return segment.samples > 0 && segment.length < rules.short_length ? rules.short_score : 0.0f;
}

__attribute__((reqd_work_group_size(PAIR_ITEMS, 1, 1))) kernel void score_limbs(
    global const float* restrict cells, Maps maps, Rules rules, global uchar* restrict findings,
    Layout layout) {
  local float alignments[MOST_SAMPLES];
  global Counts* counts = counts_in(findings, layout);
  const LimbKind kind = KINDS[get_group_id(1)];
  const int starts = counts->peaks[kind.from];
  const int ends = counts->peaks[kind.to];
  // If a list overflowed, the host will try again with longer ones.
  const int pairs = max(starts, ends) <= rules.peak_capacity ? starts * ends : 0;

  for (int pair = get_group_id(0); pair < pairs; pair += get_num_groups(0)) {
    const int from = pair / ends;
    const int to = pair % ends;
    const Segment segment = segment_between(peaks_after(counts, rules, kind.from)[from],
                                            peaks_after(counts, rules, kind.to)[to], rules);
    sample_field(cells, maps, rules, kind.field, segment, counts, alignments);
    barrier(CLK_LOCAL_MEM_FENCE);
    const float score = get_local_id(0) == 0 ? score_of(segment, rules, alignments) : 0.0f;
    if (score > 0.0f) {
      const int place = atomic_inc(&counts->limbs);
      const Limb limb = {ends_of(get_group_id(1), from, to), score};
      if (place < rules.limb_capacity) {
        limbs_after(counts, rules)[place] = limb;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
