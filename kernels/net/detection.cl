// SSD's DetectionOutput, in three launches: a work-group for each class of each image suppresses
// overlaps, one for each image chooses the best boxes, and another writes them.
#define LANES 1
#include "common/lanes.h"

typedef struct {
  int batch;
  int priors;
  int classes;
  int background;
  int shared_boxes;
  int coding;  // The host defines the CODING_ numbers.
  int uses_variances;
  int clips;
  int candidates;
  int kept;
  float score_threshold;
  float overlap_threshold;
  float decay;
} Settings;

// Byte offsets of the working arrays. All but the last two have a part for each class of each
// image.
typedef struct {
  int keys;          // [priors] ulong: the scores above the threshold, best first.
  int boxes;         // [candidates] float4
  int overlaps;      // [candidates] float: the largest with a box that was kept.
  int survivors;     // [candidates] int: which were kept.
  int class_counts;  // int
  int choices;       // [classes * candidates] ulong
  int image_counts;  // int
} Scratch;

#define ARRAY(type, name, first) ((global type*)(arena + scratch.name) + (first))
#define FOR_GROUP(i, first, end) for (int i = (first) + get_local_id(0); i < (end); i += GROUP_SIZE)

INLINE void synchronize() { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

// Keys rise as scores fall, and with the index among equal scores.
INLINE uint flip(uint bits) { return bits >> 31 ? bits : bits ^ 0x7fffffff; }
INLINE ulong key_of(float score, uint index) { return upsample(flip(as_uint(score)), index); }
INLINE float score_of(ulong key) { return as_float(flip(key >> 32)); }
INLINE int index_of(ulong key) { return (uint)key; }

// A bitonic sort whose comparisons all point one way, so that it needs no padding.
INLINE void sort(global ulong* keys, int count) {
  int run = 1;
  int distance = 1;
  while (run < count) {
    const int mask = distance == run ? 2 * run - 1 : distance;
    FOR_GROUP(i, 0, count) {
      const int partner = i ^ mask;
      if (partner > i && partner < count) {
        const ulong a = keys[i];
        const ulong b = keys[partner];
        keys[i] = min(a, b);
        keys[partner] = max(a, b);
      }
    }
    synchronize();
    run = distance == 1 ? 2 * run : run;
    distance = distance == 1 ? run : distance / 2;
  }
}

INLINE float4 decode(Settings s, float4 prior, float4 variance, float4 offset) {
  const float2 size = prior.zw - prior.xy;
  const float4 move = s.uses_variances ? offset * variance : offset;
  float4 box = prior + (s.coding == CODING_CORNER_SIZE ? move * size.xyxy : move);
  if (s.coding == CODING_CENTER_SIZE) {
    const float2 center = move.xy * size + (prior.xy + prior.zw) * 0.5f;
    const float2 radius = exp(move.zw) * size * 0.5f;
    box = (float4)(center - radius, center + radius);
  }
  return s.clips ? clamp(box, 0.0f, 1.0f) : box;
}

INLINE float area(float4 box) { return fmax(box.z - box.x, 0.0f) * fmax(box.w - box.y, 0.0f); }

INLINE float overlap(float4 a, float4 b) {
  const float common = area((float4)(fmax(a.xy, b.xy), fmin(a.zw, b.zw)));
  return common > 0.0f ? common / (area(a) + area(b) - common) : 0.0f;
}

kernel void suppress(Settings s, global uchar* arena, Scratch scratch, global const float* offsets,
                     int first_offset, global const float* scores, int first_score,
                     global const float* priors, int first_prior) {
  local int found;
  const int part = get_group_id(0);
  const int image = part / s.classes;
  const int label = part % s.classes;
  global ulong* keys = ARRAY(ulong, keys, part * s.priors);
  global float4* boxes = ARRAY(float4, boxes, part * s.candidates);
  global float* overlaps = ARRAY(float, overlaps, part* s.candidates);
  if (get_local_id(0) == 0) {
    found = 0;
  }
  synchronize();
  FOR_GROUP(prior, 0, label == s.background ? 0 : s.priors) {
    const float score = scores[first_score + (image * s.priors + prior) * s.classes + label];
    if (score > s.score_threshold) {
      keys[atomic_inc(&found)] = key_of(score, prior);
    }
  }
  synchronize();
  sort(keys, found);

  const int count = min(found, s.candidates);
  FOR_GROUP(i, 0, count) {
    const int prior = index_of(keys[i]);
    const int place = image * s.priors + prior;
    boxes[i] = decode(
        s, vload4(prior, priors + first_prior), vload4(s.priors + prior, priors + first_prior),
        vload4(s.shared_boxes ? place : place * s.classes + label, offsets + first_offset));
    overlaps[i] = 0.0f;
  }
  synchronize();

  float threshold = s.overlap_threshold;
  int kept = 0;
  for (int i = 0; i < count && kept < s.kept; i++) {
    if (kept == 0 || overlaps[i] <= threshold) {
      FOR_GROUP(later, i + 1, count) {
        overlaps[later] = fmax(overlaps[later], overlap(boxes[i], boxes[later]));
      }
      if (get_local_id(0) == 0) {
        *ARRAY(int, survivors, part* s.candidates + kept) = i;
      }
      kept++;
      threshold *= threshold > 0.5f ? s.decay : 1.0f;
    }
    synchronize();
  }
  if (get_local_id(0) == 0) {
    *ARRAY(int, class_counts, part) = kept;
  }
}

// Sorts an image's survivors by falling score. The index in each key is
// label * candidates + its place among the candidates.
kernel void choose(Settings s, global uchar* arena, Scratch scratch) {
  const int image = get_group_id(0);
  global ulong* choices = ARRAY(ulong, choices, image * s.classes * s.candidates);
  int count = 0;
  for (int label = 0; label < s.classes; label++) {
    const int part = image * s.classes + label;
    const int survivors = *ARRAY(int, class_counts, part);
    FOR_GROUP(i, 0, survivors) {
      const int place = *ARRAY(int, survivors, part* s.candidates + i);
      const float score = score_of(*ARRAY(ulong, keys, part * s.priors + place));
      choices[count + i] = key_of(score, label * s.candidates + place);
    }
    count += survivors;
  }
  synchronize();
  sort(choices, count);
  if (get_local_id(0) == 0) {
    *ARRAY(int, image_counts, image) = min(count, s.kept);
  }
}

// The boxes of all images come first. Each image also clears as many rows as it leaves unused.
kernel void write_rows(Settings s, global uchar* arena, Scratch scratch, int first_result) {
  const int image = get_group_id(0);
  global const int* counts = ARRAY(int, image_counts, 0);
  int earlier = 0;
  int total = 0;
  for (int i = 0; i < s.batch; i++) {
    earlier += i < image ? counts[i] : 0;
    total += counts[i];
  }
  FOR_GROUP(i, 0, s.kept) {
    float3 heading = 0.0f;
    float4 box = 0.0f;
    int row = total + image * s.kept - earlier + i - counts[image];
    if (i < counts[image]) {
      const ulong key = *ARRAY(ulong, choices, image * s.classes * s.candidates + i);
      const int label = index_of(key) / s.candidates;
      const int place = index_of(key) % s.candidates;
      const int part = image * s.classes + label;
      heading = (float3)(image, label, score_of(key));
      box = *ARRAY(float4, boxes, part * s.candidates + place);
      row = earlier + i;
    }
    global float* result = (global float*)arena + first_result + row * 7;
    vstore3(heading, 0, result);
    vstore4(box, 0, result + 3);
  }
}
