// The functions that any kernel can apply to its results. The kind is an argument, so that no
// choice of them compiles anything new. The host defines the ACTIVATION_ numbers.
#pragma once

typedef struct {
  int kind;
  float a;
  float b;
} Activation;

// Defines `type name(Activation, type x, type slope)`, for float or a vector of floats. Only
// ACTIVATION_PRELU reads the slope.
#define DEFINE_ACTIVATE(name, type)                                                          \
  static inline __attribute__((always_inline)) type name(Activation f, type x, type slope) { \
    switch (f.kind) {                                                                        \
      case ACTIVATION_RELU:                                                                  \
        return x < 0.0f ? 0.0f : x;                                                          \
      case ACTIVATION_PRELU:                                                                 \
        return x < 0.0f ? x * slope : x;                                                     \
      case ACTIVATION_CLIP:                                                                  \
        return x > f.b ? f.b : (x < f.a ? fmin(f.a, f.b) : x);                               \
      case ACTIVATION_HARD_SIGMOID:                                                          \
      case ACTIVATION_HARD_SWISH: {                                                          \
        const type gate = clamp(f.a * x + f.b, 0.0f, 1.0f);                                  \
        return f.kind == ACTIVATION_HARD_SWISH ? x * gate : gate;                            \
      }                                                                                      \
      case ACTIVATION_ELU:                                                                   \
        return x < 0.0f ? f.a * (exp(x) - 1.0f) : x;                                         \
      case ACTIVATION_SIGMOID:                                                               \
      case ACTIVATION_SWISH:                                                                 \
        return (f.kind == ACTIVATION_SWISH ? x : (type)1.0f) / (1.0f + exp(-x));             \
      case ACTIVATION_TANH:                                                                  \
        return tanh(x);                                                                      \
      default:                                                                               \
        return x;                                                                            \
    }                                                                                        \
  }

DEFINE_ACTIVATE(activate8, float8)
