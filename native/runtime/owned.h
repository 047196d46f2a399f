#pragma once

namespace oclvision {

// What Java owns. Factories return bare pointers and Java calls destroy(), so neither JavaCPP's
// collector nor a caller's PointerScope ever frees one of these.
class Owned {
 public:
  void destroy() { delete this; }

#ifndef OCLVISION_BINDINGS
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  virtual ~Owned() = default;
#endif
};

}  // namespace oclvision
