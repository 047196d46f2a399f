/** Runs Caffe and ONNX networks. */
@NullMarked
package org.oclvision.net;

import org.jspecify.annotations.NullMarked;
