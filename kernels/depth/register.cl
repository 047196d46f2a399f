// Depth into the colour camera: `project` fills the z-buffer and `resolve` reads it. A minimum
// ignores order, so a device always repeats its result.
#include "depth/samples.h"

// A sample reaches less than a pixel each way, so samples two pixels apart could leave a crack.
#define MAX_SPACING 1.8f
#define MAX_SPLIT 64.0f

// How far a pixel may lie behind its nearest sample, as a share of the surface's thickness.
#define MAX_SETBACK 0.25f
// Unless the samples around it bend by less than this share of its setback.
#define MAX_BEND 0.125f

typedef struct {
  global uint* cells;
  global uint* sources;  // Null while the cells are being filled.
  Layout output;
  int stride;
} ZBuffer;

INLINE ZBuffer z_buffer(global uint* cells, global uint* sources, int2 output_size, int stride) {
  return (ZBuffer){cells, sources, {0, 0, output_size.x, output_size.y}, stride};
}

// Enters samples in the cells or, given `sources`, notes where those in them came from.
INLINE void enter(Sample sample, ZBuffer z) {
  if (!any_lane(sample.valid)) {
    return;
  }
  const Entry entry = entry_of(sample.valid, sample.pixel, sample.depth, z.output, z.stride);
  if (!any_lane(entry.cell >= 0)) {
    return;
  }
  int cell[LANES];
  uint key[LANES];
  int source[LANES];
  store_lanes(entry.cell, cell);
  store_lanes(entry.key, key);
  store_lanes(sample.source, source);
  for (int lane = 0; lane < LANES; lane++) {
    if (cell[lane] < 0) {
      continue;
    }
    if (!z.sources) {
      atomic_min(z.cells + cell[lane], key[lane]);
    } else if (z.cells[cell[lane]] == key[lane]) {
      atomic_min(z.sources + cell[lane], (uint)source[lane]);
    }
  }
}

// Samples a ray or, where the colour camera magnifies the surface, a finer grid around it.
INLINE void cast(const Rig* rig, DepthFrame frame, LensPoint ray, LensPoint step, mask wanted,
                 ZBuffer z) {
  Sample centre = sample_along(rig, frame, ray, step, wanted);
  const mask sparse = centre.valid && centre.spacing > MAX_SPACING;
  centre.valid = centre.valid && !sparse;
  enter(centre, z);
  if (!any_lane(sparse)) {
    return;
  }
  const floats parts = smaller(ceil(centre.spacing * (1.0f / MAX_SPACING)), MAX_SPLIT);
  const mask split = sparse && is_within(centre.pixel, z.output, 1.0f + parts * MAX_SPACING);
  for (float row = 0.5f; any_lane(split && row < parts); row++) {
    for (float column = 0.5f; any_lane(split && row < parts && column < parts); column++) {
      const LensPoint finer = {ray.x + (column / parts - 0.5f) * step.x,
                               ray.y + (row / parts - 0.5f) * step.y};
      const mask needed = split && row < parts && column < parts;
      enter(sample_along(rig, frame, finer, step, needed), z);
    }
  }
}

INLINE void cast_lattice(const Rig* rig, int2 lattice, DepthFrame frame, ZBuffer z) {
  FOR_EACH_POSITION(x, y, lattice.x, lattice.y) {
    const floats column = convert_floats(x + LANE_NUMBERS);
    const LensPoint ray = {lattice_ray(rig->lattice_x, column), lattice_ray(rig->lattice_y, y)};
    const LensPoint step = {lattice_step(rig->lattice_x, column), lattice_step(rig->lattice_y, y)};
    cast(rig, frame, ray, step, column < (float)lattice.x, z);
  }
}

kernel void project(Rig rig, int2 lattice, global const uchar* restrict depth, Layout depth_layout,
                    global uint* restrict cells, int2 output_size, int cell_stride) {
  cast_lattice(&rig, lattice, (DepthFrame){depth, depth_layout, false},
               z_buffer(cells, 0, output_size, cell_stride));
}

// Like `project`, with the rims of things too.
kernel void project_occluders(Rig rig, int2 lattice, global const uchar* restrict depth,
                              Layout depth_layout, global uint* restrict cells, int2 output_size,
                              int cell_stride) {
  cast_lattice(&rig, lattice, (DepthFrame){depth, depth_layout, true},
               z_buffer(cells, 0, output_size, cell_stride));
}

// After `project`: notes for each cell the depth pixel that its sample came from.
kernel void trace(Rig rig, int2 lattice, global const uchar* restrict depth, Layout depth_layout,
                  global uint* restrict cells, int2 output_size, int cell_stride,
                  global uint* restrict sources) {
  if (sources) {
    cast_lattice(&rig, lattice, (DepthFrame){depth, depth_layout, false},
                 z_buffer(cells, sources, output_size, cell_stride));
  }
}

// The point between two samples that is level with the pixel's centre, or the one sample that is on
// the nearest surface. The distances are along the line that joins them.
INLINE Neighbor between(Neighbor a, floats to_a, Neighbor b, floats to_b, floats limit) {
  const mask both = a.depth < limit && b.depth < limit;
  const mask only_b = b.depth < a.depth;
  const floats share = quotient(to_a, to_a + to_b);
  return (Neighbor){both ? a.depth + share * (b.depth - a.depth) : smaller(a.depth, b.depth), 0.0f,
                    both     ? a.dy + share * (b.dy - a.dy)
                    : only_b ? b.dy
                             : a.dy};
}

// Exact on a plane, wherever in their cells the four samples are.
INLINE floats blend(Neighbors around) {
  const Neighbor upper = between(around.upper_left, around.upper_left.dx, around.upper_right,
                                 around.upper_right.dx, around.limit);
  const Neighbor lower = between(around.lower_left, around.lower_left.dx, around.lower_right,
                                 around.lower_right.dx, around.limit);
  return between(upper, upper.dy, lower, lower.dy, around.limit).depth;
}

// Zero if four samples along a diagonal rise evenly; not finite if one is absent.
INLINE floats bend_of(Neighbor a, Neighbor b, Neighbor c, Neighbor d) {
  return fabs((d.depth - a.depth) * (1.0f / 3) - (c.depth - b.depth));
}

// Across a small step, a pixel stays with the near side. A steep slope looks the same from four
// samples, but goes on evenly beyond them.
INLINE depth_values depth_at(const Rig* rig, global const uint* cells, int cell_stride, int x,
                             int y, int height) {
  global const uint* cell = cells + y * cell_stride + x;
  if (!any_lane(has_neighbors(cell, cell_stride))) {
    return 0;
  }
  const Neighbors around = neighbors_of(rig, cell, cell_stride);
  const floats blended = blend(around);
  floats deepest = around.nearest + MAX_SETBACK * (around.limit - around.nearest);
  if (any_lane(blended > deepest)) {
    const Neighbors beyond = neighbors_beyond(cells, cell_stride, x, y, height);
    const floats bend =
        bend_of(beyond.upper_left, around.upper_left, around.lower_right, beyond.lower_right) +
        bend_of(beyond.upper_right, around.upper_right, around.lower_left, beyond.lower_left);
    deepest = bend < MAX_BEND * (blended - around.nearest) ? blended : deepest;
  }
  const floats depth = around.nearest < INFINITY ? smaller(blended, deepest) : 0.0f;
#if FLOAT_DEPTH
  return depth;
#else
  return convert_ushorts(convert_ints(smaller(depth + 0.5f, 65535.0f)));
#endif
}

// Makes a band of rows of an output that is `height` high. Pixels share cells, so it empties the
// other z-buffer, for the next frame: the band's rows of it, and the next.
kernel void resolve(Rig rig, global const uint* restrict cells, global uint* restrict spare,
                    int cell_stride, int first_row, int height, global uchar* restrict band,
                    Layout layout) {
  FOR_EACH_POSITION(x, y, layout.width + 1, layout.height + 1) {
    store_lanes((uints)EMPTY, spare + (first_row + y) * cell_stride + x);
    if (x >= layout.width || y >= layout.height) {
      continue;
    }
    const depth_values depth = depth_at(&rig, cells, cell_stride, x, first_row + y, height);
    global depth_value* pixel = (global depth_value*)(band + row_start(layout, y)) + x;
    if (x + LANES <= layout.width) {
      store_lanes(depth, pixel);
    } else {
      depth_value lanes[LANES];
      store_lanes(depth, lanes);
      FOR_EACH_LANE(lane, x, layout.width) { pixel[lane] = lanes[lane]; }
    }
  }
}

INLINE void prefer_closer(Neighbor sample, uints source, floats limit, floats* distance,
                          uints* chosen) {
  const floats own = sample.dx * sample.dx + sample.dy * sample.dy;
  const mask closer = sample.depth < limit && own < *distance;
  *distance = closer ? own : *distance;
  *chosen = closer ? source : *chosen;
}

// Gives each pixel the label of the best-centred sample on its nearest surface.
kernel void carry_labels(Rig rig, global const uint* restrict cells,
                         global const uint* restrict sources, int cell_stride,
                         global const uchar* restrict labels, Layout labels_layout, int label_bytes,
                         uint none, global uchar* restrict output, Layout layout) {
  FOR_EACH_POSITION(x, y, layout.width, layout.height) {
    const Neighbors around = neighbors_of(&rig, cells + y * cell_stride + x, cell_stride);
    global const uint* upper = sources + y * cell_stride + x;
    global const uint* lower = upper + cell_stride;
    floats distance = INFINITY;
    uints chosen = EMPTY;
    prefer_closer(around.upper_left, load_lanes(upper), around.limit, &distance, &chosen);
    prefer_closer(around.upper_right, load_lanes(upper + 1), around.limit, &distance, &chosen);
    prefer_closer(around.lower_left, load_lanes(lower), around.limit, &distance, &chosen);
    prefer_closer(around.lower_right, load_lanes(lower + 1), around.limit, &distance, &chosen);

    uint source[LANES];
    store_lanes(chosen, source);
    global uchar* to = output + row_start(layout, y);
    FOR_EACH_LANE(lane, x, layout.width) {
      uint label = none;
      if (source[lane] != EMPTY) {
        global const uchar* row =
            labels + row_start(labels_layout, source[lane] / labels_layout.width);
        const int column = source[lane] % labels_layout.width;
        label = label_bytes == 1 ? row[column] : ((global const ushort*)row)[column];
      }
      if (label_bytes == 1) {
        to[x + lane] = label;
      } else {
        ((global ushort*)to)[x + lane] = label;
      }
    }
  }
}
