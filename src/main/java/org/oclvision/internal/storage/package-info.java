/** Reads OpenCV's {@code FileStorage} in YAML, XML or JSON, and plain YAML such as ROS writes. */
@NullMarked
package org.oclvision.internal.storage;

import org.jspecify.annotations.NullMarked;
