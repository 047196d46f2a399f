package org.oclvision.cli.bench;

import static org.bytedeco.opencv.global.opencv_core.CV_32F;
import static org.bytedeco.opencv.global.opencv_dnn.DNN_BACKEND_OPENCV;
import static org.bytedeco.opencv.global.opencv_dnn.DNN_TARGET_CPU;
import static org.bytedeco.opencv.global.opencv_dnn.DNN_TARGET_OPENCL;
import static org.bytedeco.opencv.global.opencv_dnn.readNetFromCaffe;

import java.nio.FloatBuffer;
import java.nio.file.Path;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_dnn.Net;
import org.oclvision.net.graph.Constant;

/** A Caffe model with one input and one output, in OpenCV's dnn module. */
final class OpenCvNet implements AutoCloseable {
  private final Net net;

  OpenCvNet(Path prototxt, Path caffemodel, boolean onOpenCl) {
    // Without this, OpenCV quietly runs on the CPU unless the GPU is Intel's.
    if (onOpenCl && System.getenv("OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES") == null) {
      throw new AbsentException("it needs OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES=1 to be set");
    }
    net = readNetFromCaffe(prototxt.toString(), caffemodel.toString());
    net.setPreferableBackend(DNN_BACKEND_OPENCV);
    net.setPreferableTarget(onOpenCl ? DNN_TARGET_OPENCL : DNN_TARGET_CPU);
  }

  float[] forward(Constant values) {
    int[] shape = values.shape().toList().stream().mapToInt(Integer::intValue).toArray();
    try (Mat input = new Mat(shape.length, shape, CV_32F)) {
      input.<FloatBuffer>createBuffer().put(values.floats());
      net.setInput(input);
      try (Mat output = net.forward()) {
        float[] results = new float[Math.toIntExact(output.total())];
        output.<FloatBuffer>createBuffer().get(results);
        return results;
      }
    }
  }

  @Override
  public void close() {
    net.close();
  }
}
