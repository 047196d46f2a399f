// Affine warps on a GPU. Rotated rows cross many cache lines, so a work-group first copies the box
// that its tile comes from into local memory, border and all. Taps then need no checks.
#pragma once

#include "common/async_copy.h"
#include "warp/border.h"
#include "warp/filter.h"
#include "warp/mapping.h"
#include "warp/store.h"

// 32 neighbours cover 8 x 4 pixels, whose taps stay close together at every angle.
#define GROUP_COLUMNS 8
#define GROUP_SIZE (GROUP_COLUMNS * GROUP_ROWS)
#define TILE_ROW_BYTES (TILE_WIDTH * PIXEL_BYTES)
// In words. The odd number of quads spreads four rows over the banks.
#define TILE_PITCH ((TILE_ROW_BYTES / 16 | 1) * 4)

// The same for every tile. SourceBox.java works it out.
typedef struct {
  int left, top;  // From the pixel that the tile's corner maps into.
  int width, height;
  int quads;       // A row's length, in units of 16 bytes.
  uint per_quads;  // 2^20 / quads, rounded up.
} Box;

// 16 bytes of the constant, from one of its channels on.
INLINE uint4 constant_quad(Border border, int channel) {
  uint words[4] = {0};
  UNROLL
  for (int i = 0; i < 16 / SAMPLE_BYTES; i++) {
    const uint bits = fill_of(border, (uint)(channel + i % CHANNELS) % CHANNELS);
    words[i * SAMPLE_BYTES / 4] |= bits << (i * SAMPLE_BYTES % 4 * 8);
  }
  return vload4(0, words);
}

// 16 bytes from `byte` on of a row that goes on to both sides as the border says.
INLINE uint4 bordered_quad(global const uchar* source, Layout layout, Border border, int byte,
                           int row) {
  int channel = (byte % PIXEL_BYTES + PIXEL_BYTES) % PIXEL_BYTES / SAMPLE_BYTES;
  if (border.kind == CONSTANT && (row < 0 || byte <= -16 || byte >= layout.width * PIXEL_BYTES)) {
    return constant_quad(border, channel);
  }
  int x = (byte - channel * SAMPLE_BYTES) / PIXEL_BYTES;
  int column = bordered(x, layout.width, border.kind);
  uint4 quad = 0;
  for (int word = 0; word < 4; word++) {
    uint bits = 0;
    UNROLL
    for (int shift = 0; shift < 32; shift += 8 * SAMPLE_BYTES) {
      bits |= bordered_sample(source, layout, border, column, row, channel) << shift;
      if (++channel == CHANNELS) {
        channel = 0;
        column = bordered(++x, layout.width, border.kind);
      }
    }
    quad = (uint4)(quad.yzw, bits);
  }
  return quad;
}

// Whether the box's rows can start on the source's own 16-byte boundaries.
INLINE bool copies_whole_quads(Layout layout) {
  return layout.stride % 16 == 0 && layout.offset % PIXEL_ALIGNMENT == 0;
}

INLINE void copy_quad(global const uchar* source, Layout layout, uint offset, local uint4* to) {
  if (copies_whole_quads(layout)) {
    start_copy(to, (global const uint4*)(source + offset), true);
    return;
  }
  uint words[4];
  LOAD_SKEWED((global const uint*)(source + (offset & ~3)), offset, 16, words);
  *to = vload4(0, words);
}

INLINE void copy_box(global const uchar* source, Layout layout, Border border, Box box,
                     int first_byte, int top, local uint4* copy) {
  const int last_byte = layout.width * PIXEL_BYTES - 16;
  const bool inside = first_byte >= 0 && first_byte + 16 * (box.quads - 1) <= last_byte &&
                      top >= 0 && top + box.height <= layout.height;
  if (inside) {
    for (uint i = get_local_id(0); i < box.quads * box.height; i += GROUP_SIZE) {
      const int y = i * box.per_quads >> 20;
      const int byte = first_byte + 16 * (i - y * box.quads);
      copy_quad(source, layout, row_start(layout, top + y) + byte, copy + i);
    }
    return;
  }
  for (uint i = get_local_id(0); i < box.quads * box.height; i += GROUP_SIZE) {
    const int y = i * box.per_quads >> 20;
    const int byte = first_byte + 16 * (i - y * box.quads);
    const int row = bordered(top + y, layout.height, border.kind);
    if (row >= 0 && byte >= 0 && byte <= last_byte) {
      copy_quad(source, layout, row_start(layout, row) + byte, copy + i);
    } else {
      copy[i] = bordered_quad(source, layout, border, byte, row);
    }
  }
}

// Positions within a box have 23 bits after the point.
INLINE uint box_position(Linear line, ulong corner, int box_start, int column, int row) {
  const ulong fixed = (uint)corner +
                      upsample(line.per_column.whole, line.per_column.high) * column +
                      upsample(line.per_row.whole, line.per_row.high) * row;
  return (uint)(fixed >> 9) - ((uint)(box_start + TAPS_BEFORE) << 23) + (TAPS == 1 ? 1 << 22 : 0);
}

INLINE uint box_step(Fixed number, int count) {
  return (uint)((upsample(number.whole, number.high) * count + 256) >> 9);
}

INLINE Pixel sample_box(local const uint* copy, int pitch, int skew, uint u, uint v) {
  const uint byte = (u >> 23) * PIXEL_BYTES + skew;
  local const uint* words = copy + (v >> 23) * pitch + byte / 4;
  Taps taps;
  UNROLL
  for (int y = 0; y < TAPS; y++, words += pitch) {
    if (PIXEL_ALIGNMENT >= 4) {
      LOAD_ALIGNED(local, words, taps.run[y]);
      continue;
    }
    UNROLL
    for (int i = 0; i < RUN_WORDS; i++) {
      taps.run[y][i] = shift_pair(words[i], words[i + 1], byte);
    }
  }
  return interpolate(&taps, fraction_of(u), fraction_of(v));
}

INLINE void put_pixel(Pixel pixel, local uint* tile, int column, int row) {
  local uchar* address = (local uchar*)(tile + row * TILE_PITCH) + column * PIXEL_BYTES;
  STORE_ALIGNED(local, pixel, address)
}

INLINE void write_tile(local const uint* tile, global uchar* destination, Layout layout, int left,
                       int top) {
  global uchar* corner = destination + row_start(layout, top) + left * PIXEL_BYTES;
  const uint rows = min(TILE_HEIGHT, layout.height - top);
  const uint columns = min(TILE_WIDTH, layout.width - left);
  if (columns == TILE_WIDTH && aligns_to(layout, 16)) {
    const uint quads = TILE_ROW_BYTES / 16;
    for (uint i = get_local_id(0); i < rows * quads; i += GROUP_SIZE) {
      ((global uint4*)(corner + i / quads * layout.stride))[i % quads] =
          ((local const uint4*)(tile + i / quads * TILE_PITCH))[i % quads];
    }
    return;
  }
  for (uint y = get_local_id(0) / 32; y < rows; y += GROUP_SIZE / 32) {
    UNROLL
    for (uint pass = 0; pass < (TILE_WIDTH * CHANNELS + 31) / 32; pass++) {
      const uint i = pass * 32 + get_local_id(0) % 32;
      if (i < columns * CHANNELS) {
        ((global sample_bits*)(corner + y * layout.stride))[i] =
            ((local const sample_bits*)(tile + y * TILE_PITCH))[i];
      }
    }
  }
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void warp_in_tiles(
    global const uchar* restrict source, Layout from, global uchar* restrict destination, Layout to,
    Border border, PaddedMapping padded, Box box, local uint4* copy) {
  const Mapping mapping = padded.mapping;
  local uint tile[TILE_HEIGHT * TILE_PITCH] __attribute__((aligned(16)));
  const int tile_left = get_group_id(0) * TILE_WIDTH;
  const int tile_top = get_group_id(1) * TILE_HEIGHT;
  const ulong corner_x = evaluate(mapping.x, tile_left, tile_top);
  const ulong corner_y = evaluate(mapping.y, tile_left, tile_top);
  const int left = (int)(corner_x >> 32) + box.left;
  const int top = (int)(corner_y >> 32) + box.top;
  const int skew = copies_whole_quads(from) ? (from.offset + left * PIXEL_BYTES) & 15 : 0;
  const bool blank = border.kind == CONSTANT && (left >= from.width || left + box.width <= 0 ||
                                                 top >= from.height || top + box.height <= 0);
  if (!blank) {
    copy_box(source, from, border, box, left * PIXEL_BYTES - skew, top, copy);
  }
  end_batch_of_copies();
  await_copies(0);
  barrier(CLK_LOCAL_MEM_FENCE);

  const int column = get_local_id(0) % GROUP_COLUMNS;
  for (int row = get_local_id(0) / GROUP_COLUMNS; row < TILE_HEIGHT; row += GROUP_ROWS) {
    if (blank) {
      for (int x = column; x < TILE_WIDTH; x += GROUP_COLUMNS) {
        put_pixel(fill_pixel(border), tile, x, row);
      }
      continue;
    }
    uint u = box_position(mapping.x, corner_x, box.left, column, row);
    uint v = box_position(mapping.y, corner_y, box.top, column, row);
    UNROLL
    for (int x = 0; x < TILE_WIDTH; x += GROUP_COLUMNS) {
      put_pixel(sample_box((local const uint*)copy, 4 * box.quads, skew, u, v), tile, column + x,
                row);
      u += box_step(mapping.x.per_column, GROUP_COLUMNS);
      v += box_step(mapping.y.per_column, GROUP_COLUMNS);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  write_tile(tile, destination, to, tile_left, tile_top);
}
