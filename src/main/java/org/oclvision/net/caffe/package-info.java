/** Reads Caffe's files. */
@NullMarked
package org.oclvision.net.caffe;

import org.jspecify.annotations.NullMarked;
