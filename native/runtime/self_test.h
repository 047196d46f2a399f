#pragma once

#include "runtime/job.h"
#include "runtime/program.h"

namespace oclvision {

// Copies one row of bytes with a kernel, which a driver without a working linker fails to do.
inline void launchSelfTest(Job& job, const Program& program, const Region& from, const Region& to) {
  cl::Kernel kernel = program.kernel("self_test");
  job.launch("self-test", kernel, Grid::ofGroups(from.width, 1), reads(from), writes(to));
}

}  // namespace oclvision
