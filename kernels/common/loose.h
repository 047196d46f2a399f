// A vector at an address of any alignment, which a CPU moves with one instruction. PoCL builds
// vload and vstore from single elements.
#pragma once

#define LOOSE(type)                \
  struct __attribute__((packed)) { \
    type value;                    \
  }
