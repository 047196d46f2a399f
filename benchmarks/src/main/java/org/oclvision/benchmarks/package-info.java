/** The matrix of benchmarks, and the runner that ranks its cells. */
@NullMarked
package org.oclvision.benchmarks;

import org.jspecify.annotations.NullMarked;
