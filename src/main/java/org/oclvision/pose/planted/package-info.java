/** Maps and models with known people in them, for tests, benchmarks and the demo. */
@NullMarked
package org.oclvision.pose.planted;

import org.jspecify.annotations.NullMarked;
