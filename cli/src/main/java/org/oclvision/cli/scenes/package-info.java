/** Generated inputs for the demo, the benchmarks and the tuner. */
@NullMarked
package org.oclvision.cli.scenes;

import org.jspecify.annotations.NullMarked;
