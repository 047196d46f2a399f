/** Reads ONNX files. */
@NullMarked
package org.oclvision.net.onnx;

import org.jspecify.annotations.NullMarked;
