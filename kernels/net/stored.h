// Values that are halves or floats, as an argument says. Indices count elements of that type.
#pragma once

static inline float load_stored(global const float* buffer, bool is_half, int index) {
  return is_half ? vload_half(index, (global const half*)buffer) : buffer[index];
}
