/** Chooses the kernels of convolutions and packs their weights. */
@NullMarked
package org.oclvision.net.convolution;

import org.jspecify.annotations.NullMarked;
