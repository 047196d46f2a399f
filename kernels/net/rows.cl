// Operations along one axis. The Space covers the other axes, and each of its positions is a row.
// A team of work-items shares a row, so that a few long rows still fill a GPU.
#include "net/view.h"

// `team` is a power of two, up to GROUP_SIZE.
typedef struct {
  int length;
  int input_step;
  int output_step;
  int team;
} Row;

INLINE floats merge(bool largest, floats a, floats b) { return largest ? fmax(a, b) : a + b; }

// Gives every member of a team the largest of their values, or the sum.
INLINE floats across_team(local float* shared, int team, bool largest, floats value) {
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

// A member's part of its rows. Surplus work-items get an empty one, as they must reach the
// barriers.
typedef struct {
  Places at;
  int first;
  int end;
} Share;

INLINE Share take_share(Space space, Row row, View input, View output) {
  const Places at = locate(space, get_global_id(0) / row.team, input, output, output);
  return (Share){at, get_global_id(0) % row.team, at.count > 0 ? row.length : 0};
}

#define FOR_SHARE(i) for (int i = share.first; i < share.end; i += row.team)
#define ELEMENT(i) gather(source, input.is_half, share.at.a + (i)*row.input_step)
#define STORE(values, i) scatter(values, share.at.count, results, share.at.b + (i)*row.output_step)

// The host defines the REDUCE_ numbers.
kernel void reduce(Space space, Row row, global const float* source, View input,
                   global float* results, View output, int kind) {
  local float shared[GROUP_SIZE];
  const Share share = take_share(space, row, input, output);
  const bool largest = kind == REDUCE_MAXIMUM;
  floats total = largest ? -INFINITY : 0.0f;
  floats lost = 0.0f;
  FOR_SHARE(i) {
    const floats value = ELEMENT(i);
    // Kahan's sum, since one work-item may add up a whole image.
    const floats term = (kind == REDUCE_SQUARES ? value * value : value) - lost;
    const floats next = merge(largest, total, term);
    lost = largest ? 0.0f : (isfinite(next) ? (next - total) - term : 0.0f);
    total = next;
  }
  total = across_team(shared, row.team, largest, total);
  if (share.first == 0 && share.end > 0) {
    STORE(kind == REDUCE_MEAN ? total / (float)row.length : total, 0);
  }
}

kernel void softmax(Space space, Row row, global const float* source, View input,
                    global float* results, View output, int logarithmic) {
  local float shared[GROUP_SIZE];
  const Share share = take_share(space, row, input, output);
  floats largest = -INFINITY;
  FOR_SHARE(i) { largest = fmax(largest, ELEMENT(i)); }
  largest = across_team(shared, row.team, true, largest);
  floats sum = 0.0f;
  FOR_SHARE(i) { sum += exp(ELEMENT(i) - largest); }
  sum = across_team(shared, row.team, false, sum);
  FOR_SHARE(i) {
    const floats shifted = ELEMENT(i) - largest;
    STORE(logarithmic ? shifted - log(sum) : exp(shifted) / sum, i);
  }
}
