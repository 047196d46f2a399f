#pragma once

namespace oclvision {

// Stops the CPU drivers that are loaded now from replacing the JVM's signal handlers, on which
// null checks, division by zero and safepoints depend. Repeatable. Does nothing outside Linux.
void shieldSignalHandlers();

}  // namespace oclvision
