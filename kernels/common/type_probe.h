// A driver tells only the name of a program's own type, and not all drivers check a value's size.
// These kernels never run: their work-group size carries a number from the compiler to the host.
#pragma once

#define OCLVISION_REPORT(name, number) \
  kernel __attribute__((reqd_work_group_size(number, 1, 1))) void name(global int* unused) {}

// Counts from 2 in the order of Java's Signatures.BUILT_IN_TYPES; 1 is none of them.
#define OCLVISION_TYPE_NUMBER(type)                                                            \
  (1 + OCLVISION_FAMILY(type, char, 0) + OCLVISION_FAMILY(type, uchar, 1) +                    \
   OCLVISION_FAMILY(type, short, 2) + OCLVISION_FAMILY(type, ushort, 3) +                      \
   OCLVISION_FAMILY(type, int, 4) + OCLVISION_FAMILY(type, uint, 5) +                          \
   OCLVISION_FAMILY(type, long, 6) + OCLVISION_FAMILY(type, ulong, 7) + OCLVISION_HALF(type) + \
   OCLVISION_FAMILY(type, float, 9) + OCLVISION_DOUBLE(type))

#define OCLVISION_FAMILY(type, scalar, row)                                                  \
  (OCLVISION_IS(type, scalar, 6 * row + 1) + OCLVISION_IS(type, scalar##2, 6 * row + 2) +    \
   OCLVISION_IS(type, scalar##3, 6 * row + 3) + OCLVISION_IS(type, scalar##4, 6 * row + 4) + \
   OCLVISION_IS(type, scalar##8, 6 * row + 5) + OCLVISION_IS(type, scalar##16, 6 * row + 6))

#define OCLVISION_IS(type, built_in, number) \
  (__builtin_types_compatible_p(type, built_in) * (number))

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define OCLVISION_HALF(type) OCLVISION_FAMILY(type, half, 8)
#else
#define OCLVISION_HALF(type) OCLVISION_IS(type, half, 6 * 8 + 1)
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define OCLVISION_DOUBLE(type) OCLVISION_FAMILY(type, double, 10)
#else
#define OCLVISION_DOUBLE(type) 0
#endif
