// Division for numbers far from the ends of float's range. NVIDIA documents its quick one as
// accurate to 2 ulp there; OpenCL itself promises nothing of it.
#pragma once

#if SCHEDULE_NVIDIA
#define quotient(dividend, divisor) native_divide(dividend, divisor)
#else
#define quotient(dividend, divisor) ((dividend) / (divisor))
#endif
