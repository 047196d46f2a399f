// Convolution on NVIDIA's Hopper, with the tiles and stages of tiled.cl. One work-group stays on
// each compute unit through a whole chain of layers, since a small layer takes no longer than a
// launch. Its warps either load or multiply, and hand buffers to each other.
#define LANES 8
#include "net/convolution/hopper/multipliers.h"

#define GROUP_SIZE (MULTIPLIERS + 32 + INPUT_LOADERS)

// Three warpgroups start with 168 registers each, which is too few for the largest patches.
#define TRADES_REGISTERS (MULTIPLIERS == 256 && STRIPS * OWN_SUMS * PARTS >= 128)
#define LOADER_REGISTERS (PASSES > 12 ? 88 : 72)
#define MULTIPLIER_REGISTERS ((3 * 168 - LOADER_REGISTERS) / 2)

// Each layer's weights are a buffer of their own.
#define EACH_LATER_LAYER(f) \
  f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15)
#define WEIGHTS_PARAMETER(n) , global const uint4* weights_##n
#define IF_LAYER(n) layer_number(&walk) == n ? weights_##n:

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void convolve_chain(
    global element* arena, int layers, int tiles, global const int* restrict table,
    global uint* counters, global const uint4* weights_0 EACH_LATER_LAYER(WEIGHTS_PARAMETER)) {
  local uint4 memory[LOCAL_QUADS + EXCHANGE_QUADS] __attribute__((aligned(128)));
  local Board board;

  const uint item = get_local_id(0);
  Walk walk = {table, counters, &board, layers, tiles, 0, board.layers};
  for (uint i = item; i < layers * (sizeof(Layer) / sizeof(int)); i += GROUP_SIZE) {
    ((local int*)board.layers)[i] = table[i];
  }
  if (item == MULTIPLIERS) {
    for (int i = 0; i < BUFFERS; i++) {
      init_signal(board.filled + i, 1 + INPUT_LOADERS);
      init_signal(board.emptied + i, MULTIPLIERS / 32);
    }
    for (int i = 0; i < TICKETS; i++) {
      init_signal(board.drawn + i, 1);
    }
    show_signals_to_bulk_copies();
    if (layers > 1) {
      draw_ticket(&walk);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int warp = agreed(item / 32);
  if (warp < MULTIPLIERS / 32) {
#if TRADES_REGISTERS
    asm volatile(SM_90A("setmaxnreg.inc.sync.aligned.u32 %0;")::"n"(MULTIPLIER_REGISTERS));
#endif
    while (next_tile(&walk)) {
      make_tile(&walk, arena, memory, warp, item % 32);
    }
    return;
  }
#if TRADES_REGISTERS
  asm volatile(SM_90A("setmaxnreg.dec.sync.aligned.u32 %0;")::"n"(LOADER_REGISTERS));
#endif
  if (warp == MULTIPLIERS / 32) {
    while (next_tile(&walk)) {
      load_weights(&walk, EACH_LATER_LAYER(IF_LAYER) weights_0, memory, item % 32);
    }
  } else {
    int finished = 0;
    while (next_tile(&walk)) {
      load_inputs(&walk, (global const uint4*)arena, memory, item - (MULTIPLIERS + 32), &finished);
    }
    // A warp's copies must not outlive it.
    end_batch_of_copies();
    await_copies(0);
  }
}
