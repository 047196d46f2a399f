/** Geometric transformations of images: matrices, rotation, resizing, maps and undistortion. */
@NullMarked
package org.oclvision.warp;

import org.jspecify.annotations.NullMarked;
