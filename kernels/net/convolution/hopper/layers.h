// The tiles of a chain of layers, and how work-groups share them out.
//
// Tiles are numbered through the chain, and a work-group draws a ticket for each. It then waits
// only for tiles with lower tickets, which running work-groups hold, so it cannot wait for ever
// however few of them the GPU runs at once.
#pragma once

#include "net/convolution/ending.h"
#include "net/convolution/hopper/signals.h"
#include "net/convolution/tiling.h"

// More than the tiles that can be under way, which is at most one for each buffer.
#define TICKETS 8

#define LONGEST_CHAIN 16

// The two counters lie in cache lines of their own.
#define DRAWN 0
#define FINISHED 32

// ChainLink.java writes the table: the layers, and then an entry for each member of each.
typedef struct {
  Tiling tiling;
  int member_tiles, members;
  int first_entry, entry_words;
  int padding[3];
} Layer;

// What finishing a tile needs. It arrives with the first stage, so that no global load delays the
// results.
typedef struct {
  Ending ending;
  int padding[4];
  float8 biases[TILE_CHANNELS / 8];
  float8 slopes[TILE_CHANNELS / 8];
} Constants;

// One for each tile that has a buffer, and one for the tile that is being finished.
#define CONSTANT_COPIES (BUFFERS + 1)

// What the warps of a work-group share, apart from the buffers.
typedef struct {
  Constants constants[CONSTANT_COPIES];
  Layer layers[LONGEST_CHAIN];
  Signal filled[BUFFERS];
  Signal emptied[BUFFERS];
  Signal drawn[TICKETS];
  int tickets[TICKETS];
} Board;

// Every warp walks the same tiles and buffers, at its own pace.
typedef struct {
  global const int* table;
  global uint* counters;
  local Board* board;
  int layers, tiles;

  int round;
  local const Layer* layer;
  int layer_start;  // Its first ticket.
  int member;
  Origin origin;
  int buffer;
  uint parity;
} Walk;

// Moves to the work-group's next tile, if there is one.
INLINE bool next_tile(Walk* walk) {
  const uint round = walk->round++;
  int ticket = get_group_id(0) + round * get_num_groups(0);
  if (walk->layers > 1) {
    await_phase(walk->board->drawn + round % TICKETS, round / TICKETS % 2);
    ticket = agreed(walk->board->tickets[round % TICKETS]);
  }
  if (ticket >= walk->tiles) {
    return false;
  }
  while (ticket - walk->layer_start >= walk->layer->member_tiles * walk->layer->members) {
    walk->layer_start += walk->layer->member_tiles * walk->layer->members;
    walk->layer += 1;
  }
  const uint index = ticket - walk->layer_start;
  walk->member = walk->layer->members > 1 ? index / walk->layer->member_tiles : 0;
  walk->origin = origin_of(walk->layer->tiling, index - walk->member * walk->layer->member_tiles);
  return true;
}

INLINE int layer_number(const Walk* walk) { return walk->layer - walk->board->layers; }

// For one work-item. After the very last ticket nobody looks at the counters again.
INLINE void draw_ticket(const Walk* walk) {
  const uint ticket = atomic_inc(walk->counters + DRAWN);
  walk->board->tickets[walk->round % TICKETS] = ticket;
  arrive(walk->board->drawn + walk->round % TICKETS);
  if (ticket == walk->tiles + get_num_groups(0) - 1) {
    walk->counters[DRAWN] = 0;
    walk->counters[FINISHED] = 0;
  }
}

INLINE void next_buffer(Walk* walk) {
  walk->buffer += 1;
  if (walk->buffer == BUFFERS) {
    walk->buffer = 0;
    walk->parity ^= 1;
  }
}

INLINE local Constants* constants_of(const Walk* walk) {
  return walk->board->constants + (uint)walk->round % CONSTANT_COPIES;
}

// An entry has an Ending, then each tile's biases and slopes, and then each quad's source.
INLINE global const int* entry_of(const Walk* walk) {
  return walk->table + walk->layer->first_entry + walk->member * walk->layer->entry_words;
}

INLINE global const int* biases_of(const Walk* walk, int first_channel) {
  return entry_of(walk) + 16 + 2 * first_channel;
}

INLINE global const int2* sources_of(const Walk* walk) {
  return (global const int2*)biases_of(walk, walk->layer->tiling.channel_tiles * TILE_CHANNELS);
}
