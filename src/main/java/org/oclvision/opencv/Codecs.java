package org.oclvision.opencv;

import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencv.global.opencv_imgcodecs;
import org.oclvision.internal.Uninterrupted;

/**
 * Loads OpenCV's codecs when it is first used. That takes about a second, which a refusal and an
 * upright JPEG are spared.
 */
final class Codecs {
  static {
    Uninterrupted.load(opencv_imgcodecs.class);
  }

  private Codecs() {}

  /** Owns the matrices that this thread makes until it is closed. */
  static PointerScope scope() {
    return new PointerScope();
  }
}
