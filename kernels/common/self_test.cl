#include "common/image.h"

kernel void self_test(global const uchar* from, Layout from_layout, global uchar* to,
                      Layout to_layout) {
  const int x = get_global_id(0);
  to[row_start(to_layout, 0) + x] = from[row_start(from_layout, 0) + x];
}
