/** Devices, images, programs and errors: what every feature builds on. */
@NullMarked
package org.oclvision;

import org.jspecify.annotations.NullMarked;
