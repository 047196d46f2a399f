/** Interop with JavaCPP's OpenCV presets, which are an optional dependency. */
@NullMarked
package org.oclvision.opencv;

import org.jspecify.annotations.NullMarked;
