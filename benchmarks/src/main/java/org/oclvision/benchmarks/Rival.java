package org.oclvision.benchmarks;

import java.util.Locale;

/** Another library's path for a job. A job's first rival gives the reference result. */
enum Rival {
  OPENCV_CPU,
  /** From host memory to host memory. */
  OPENCV_OPENCL,
  /** On data that stays on the device. */
  OPENCV_UMAT,
  NPP,
  CUDNN_FP32,
  CUDNN_FP16,
  /** Less accurate than our fp32, so it is shown but not ranked against. */
  CUDNN_TF32;

  boolean isCudnn() {
    return compareTo(CUDNN_FP32) >= 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
