/** Histograms of oriented gradients: descriptors, and detection with a linear SVM. */
@NullMarked
package org.oclvision.hog;

import org.jspecify.annotations.NullMarked;
