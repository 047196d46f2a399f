// From a network's output to peaks and limbs, for one body layout and number of scales.
// MapReader.java supplies the defines.
#define LANES 1

// Overlapping tiles must agree on a pixel to the last bit, or a peak between them could be found
// twice or not at all.
#pragma OPENCL FP_CONTRACT OFF

#include "pose/limbs.h"
#include "pose/peaks.h"

// Writes every channel out at full size, one below the other.
kernel void enlarge_maps(global const float* restrict cells, Maps maps,
                         global uchar* restrict enlarged, Layout to) {
  const int y = get_global_id(1);
  for (int channel = 0; channel < to.height / maps.height; channel++) {
    global float* row = (global float*)(enlarged + row_start(to, channel * maps.height + y));
    for (int x = get_global_id(0); x < maps.width; x += get_global_size(0)) {
      row[x] = merged_value(cells, maps, channel, x, y);
    }
  }
}
