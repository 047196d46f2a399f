/** What the tests and benchmarks need to run OpenCV beside us. Not exported. */
@NullMarked
package org.oclvision.opencv.internal;

import org.jspecify.annotations.NullMarked;
