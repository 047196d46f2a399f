package org.oclvision.benchmarks;

import java.util.List;
import org.oclvision.tensor.Precision;

/** One row of the matrix: a job, done one way. */
record Cell(String operation, String variant, Load load, Way way, Precision precision, Job<?> job) {
  /** As in {@code warp.rotate/cubic/1920x1080/mat}. */
  String name() {
    return jobName() + "/" + wayName();
  }

  /** Cells with the same job share their rivals' times. */
  String jobName() {
    return operation + "/" + variant + "/" + load.label();
  }

  /** Cells of one series differ only in their load. */
  String series() {
    return operation + "/" + variant + "/*/" + wayName();
  }

  String nameOf(Rival rival) {
    return jobName() + "/" + rival;
  }

  /**
   * Data on the host meets the rivals that start there; data on the device meets the others too.
   */
  List<Rival> rivals() {
    return job.rivals().stream().filter(this::meets).toList();
  }

  private boolean meets(Rival rival) {
    return switch (rival) {
      case OPENCV_CPU -> true;
      case OPENCV_OPENCL -> !way.isOnDevice() || !job.rivals().contains(Rival.OPENCV_UMAT);
      case OPENCV_UMAT, NPP -> way.isOnDevice();
      case CUDNN_FP32, CUDNN_TF32 -> way.isOnDevice() && precision == Precision.FLOAT32;
      case CUDNN_FP16 -> way.isOnDevice() && precision == Precision.FLOAT16;
    };
  }

  private String wayName() {
    return way + (precision == Precision.FLOAT16 ? "-fp16" : "");
  }
}
