// Arithmetic that is written once for LANES values at a time: one on a GPU, whose work-items are
// its lanes, and a vector of them on a CPU.
#pragma once

#define UNROLL _Pragma("unroll")
// PoCL 3 gives a function that it has not inlined a copy of the kernel's local arrays of its own.
#define INLINE static inline __attribute__((always_inline))

#if LANES == 1
typedef float floats;
typedef int ints;
typedef uint uints;
typedef ulong ulongs;
#define LANE_NUMBERS 0
#define load_lanes(address) (*(address))
#define store_lanes(values, address) (*(address) = (values))
#define as_ints as_int
#define as_uints as_uint
#define as_floats as_float
#define convert_floats convert_float
#define convert_ints convert_int
#define convert_uints convert_uint
#define convert_ulongs convert_ulong
#define larger fmax
#define smaller fmin
#elif LANES == 8 || LANES == 16
#if LANES == 8
#define WITH_LANES(name) name##8
#define LANE_NUMBERS (int8)(0, 1, 2, 3, 4, 5, 6, 7)
#else
#define WITH_LANES(name) name##16
#define LANE_NUMBERS (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#endif
typedef WITH_LANES(float) floats;
typedef WITH_LANES(int) ints;
typedef WITH_LANES(uint) uints;
typedef WITH_LANES(ulong) ulongs;
#define load_lanes(address) WITH_LANES(vload)(0, address)
#define store_lanes(values, address) WITH_LANES(vstore)(values, 0, address)
#define as_ints WITH_LANES(as_int)
#define as_uints WITH_LANES(as_uint)
#define as_floats WITH_LANES(as_float)
#define convert_floats WITH_LANES(convert_float)
#define convert_ints WITH_LANES(convert_int)
#define convert_uints WITH_LANES(convert_uint)
#define convert_ulongs WITH_LANES(convert_ulong)
// One instruction each, where fmax and fmin take three to put NaNs last.
INLINE floats larger(floats a, floats b) { return a > b ? a : b; }
INLINE floats smaller(floats a, floats b) { return a < b ? a : b; }
#else
#error LANES must be 1, 8 or 16
#endif

// For the end of a row, where the lanes that remain belong to someone else.
INLINE void store_first_lanes(floats values, int count, global float* address) {
  if (LANES == 1 || count >= LANES) {
    store_lanes(values, address);
    return;
  }
  float each[LANES];
  store_lanes(values, each);
  for (int lane = 0; lane < count; lane++) {
    address[lane] = each[lane];
  }
}
