// Operations along one axis. The Space covers the other axes, and each of its positions is a row.
// A team of work-items shares a row, so that a few long rows still fill a GPU.
#define LANES 1
#include "common/lanes.h"
#include "net/view.h"

// `team` is a power of two, up to GROUP_SIZE.
typedef struct {
  int length;
  int input_step;
  int output_step;
  int team;
} Row;

INLINE float merge(bool largest, float a, float b) { return largest ? fmax(a, b) : a + b; }

// Gives every member of a team the largest of their values, or the sum.
INLINE float across_team(local float* shared, int team, bool largest, float value) {
#if !SCHEDULE_CPU
  const int id = get_local_id(0);
  for (int distance = 1; distance < team; distance *= 2) {
    shared[id] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = merge(largest, value, shared[id ^ distance]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#endif
  return value;
}

// A member's part of its row. Surplus work-items get an empty one, as they must reach the barriers.
typedef struct {
  int input;
  int output;
  int first;
  int end;
} Share;

INLINE Share take_share(Space space, Row row, View input, View output) {
  const uint position = get_global_id(0) / row.team;
  const int3 at = locate(space, position, input, output, output);
  return (Share){at.x, at.y, get_global_id(0) % row.team, position < space.count ? row.length : 0};
}

#define FOR_SHARE(i) for (int i = share.first; i < share.end; i += row.team)
#define ELEMENT(i) load_stored(source, input.is_half, share.input + (i)*row.input_step)

// The host defines the REDUCE_ numbers.
kernel void reduce(Space space, Row row, global const float* source, View input,
                   global float* results, View output, int kind) {
  local float shared[GROUP_SIZE];
  const Share share = take_share(space, row, input, output);
  const bool largest = kind == REDUCE_MAXIMUM;
  float total = largest ? -INFINITY : 0.0f;
  float lost = 0.0f;
  FOR_SHARE(i) {
    const float value = ELEMENT(i);
    // Kahan's sum, since one work-item may add up a whole image.
    const float term = (kind == REDUCE_SQUARES ? value * value : value) - lost;
    const float next = merge(largest, total, term);
    lost = largest || !isfinite(next) ? 0.0f : (next - total) - term;
    total = next;
  }
  total = across_team(shared, row.team, largest, total);
  if (share.first == 0 && share.end > 0) {
    results[share.output] = kind == REDUCE_MEAN ? total / row.length : total;
  }
}

kernel void softmax(Space space, Row row, global const float* source, View input,
                    global float* results, View output, int logarithmic) {
  local float shared[GROUP_SIZE];
  const Share share = take_share(space, row, input, output);
  float largest = -INFINITY;
  FOR_SHARE(i) { largest = fmax(largest, ELEMENT(i)); }
  largest = across_team(shared, row.team, true, largest);
  float sum = 0.0f;
  FOR_SHARE(i) { sum += exp(ELEMENT(i) - largest); }
  sum = across_team(shared, row.team, false, sum);
  FOR_SHARE(i) {
    const float shifted = ELEMENT(i) - largest;
    results[share.output + i * row.output_step] =
        logarithmic ? shifted - log(sum) : exp(shifted) / sum;
  }
}
