/** Detection, pose and warps over a DataFrame of image files. Start from {@link ImageColumn}. */
@NullMarked
package org.oclvision.spark;

import org.jspecify.annotations.NullMarked;
