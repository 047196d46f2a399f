/** Models with random weights, for benchmarks and tests. */
@NullMarked
package org.oclvision.net.seeded;

import org.jspecify.annotations.NullMarked;
