/** JavaCV's frames as images. It needs the optional dependency {@code org.bytedeco:javacv}. */
@NullMarked
package org.oclvision.javacv;

import org.jspecify.annotations.NullMarked;
