package org.oclvision.benchmarks;

import static org.bytedeco.opencv.global.opencv_core.NORM_L1;
import static org.bytedeco.opencv.global.opencv_core.norm;

import java.util.Locale;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.HostImage;
import org.oclvision.SampleType;
import org.oclvision.cli.support.NetValues;
import org.oclvision.cli.support.Units;
import org.oclvision.opencv.Mats;

/** Whether a result is right, and the evidence. */
record Check(boolean passed, String finding) {
  /** By the mean difference, in levels of 8 bits. Wider samples span 65,535. */
  static Check ofImages(HostImage found, HostImage expected, double tolerance) {
    try (Mat first = Mats.copyOf(found);
        Mat second = Mats.copyOf(expected)) {
      double level = found.format().sampleType() == SampleType.UINT8 ? 1 : 257;
      double mean = norm(first, second, NORM_L1, null) / first.total() / first.channels() / level;
      return new Check(mean <= tolerance, "mean difference " + Units.rounded(mean) + " levels");
    }
  }

  static Check ofFloats(float[] found, float[] expected, double tolerance) {
    if (found.length != expected.length) {
      return ofCounts(found.length, expected.length, "values");
    }
    double error = NetValues.relativeError(found, expected);
    return new Check(error <= tolerance, String.format(Locale.ROOT, "relative L2 %.1e", error));
  }

  static Check ofCounts(long found, long expected, String things) {
    return new Check(found == expected, found + " of " + expected + " " + things);
  }
}
