/** Reads the YAML and XML of OpenCV's {@code FileStorage}, and plain YAML such as ROS writes. */
@NullMarked
package org.oclvision.internal.storage;

import org.jspecify.annotations.NullMarked;
