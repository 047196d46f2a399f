/** Tensors on the device: NHWC in an RGBA image, NCHW in a buffer, and the ways between them. */
@NullMarked
package org.oclvision.tensor;

import org.jspecify.annotations.NullMarked;
