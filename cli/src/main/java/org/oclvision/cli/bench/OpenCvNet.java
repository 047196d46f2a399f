package org.oclvision.cli.bench;

import static org.bytedeco.opencv.global.opencv_core.CV_32F;
import static org.bytedeco.opencv.global.opencv_dnn.DNN_BACKEND_OPENCV;
import static org.bytedeco.opencv.global.opencv_dnn.DNN_TARGET_CPU;
import static org.bytedeco.opencv.global.opencv_dnn.DNN_TARGET_OPENCL;
import static org.bytedeco.opencv.global.opencv_dnn.readNetFromCaffe;
import static org.bytedeco.opencv.global.opencv_dnn.readNetFromONNX;

import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.MatVector;
import org.bytedeco.opencv.opencv_core.StringVector;
import org.bytedeco.opencv.opencv_dnn.Net;
import org.jspecify.annotations.Nullable;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Shape;
import org.oclvision.tensor.Precision;

/** A model with one input, in OpenCV's dnn module. */
public final class OpenCvNet implements AutoCloseable {
  private final Net net;

  /** An ONNX model has no prototxt. */
  public OpenCvNet(@Nullable Path prototxt, Path weights, boolean onOpenCl) {
    // Without this, OpenCV quietly runs on the CPU unless the GPU is Intel's.
    if (onOpenCl && System.getenv("OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES") == null) {
      throw new AbsentException("it needs OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES=1 to be set");
    }
    net =
        prototxt == null
            ? readNetFromONNX(weights.toString())
            : readNetFromCaffe(prototxt.toString(), weights.toString());
    net.setPreferableBackend(DNN_BACKEND_OPENCV);
    net.setPreferableTarget(onOpenCl ? DNN_TARGET_OPENCL : DNN_TARGET_CPU);
  }

  /** An input from -0.5 to 0.5, the same on every run. */
  public static Constant noise(Shape shape) {
    SplittableRandom random = new SplittableRandom(1);
    return Constant.generate(shape, i -> random.nextDouble() - 0.5);
  }

  /** In the L2 norm. */
  public static double relativeError(float[] values, float[] expected) {
    double error = 0;
    double norm = 0;
    for (int i = 0; i < expected.length; i++) {
      error += Math.pow(values[i] - expected[i], 2);
      norm += Math.pow(expected[i], 2);
    }
    return Math.sqrt(error / norm);
  }

  /** The {@link #relativeError} that our results may have. */
  public static double tolerance(Precision precision) {
    return precision == Precision.FLOAT16 ? 1e-2 : 1e-4;
  }

  /** The values of these layers, one after another, or else those of the last layer. */
  public float[] forward(Constant values, String... layers) {
    int[] shape = values.shape().toList().stream().mapToInt(Integer::intValue).toArray();
    try (Mat input = new Mat(shape.length, shape, CV_32F);
        MatVector outputs = new MatVector();
        StringVector names = new StringVector(layers)) {
      input.<FloatBuffer>createBuffer().put(values.floats());
      net.setInput(input);
      if (layers.length == 0) {
        net.forward(outputs);
      } else {
        net.forward(outputs, names);
      }
      List<FloatBuffer> parts =
          Stream.of(outputs.get()).map(Mat::<FloatBuffer>createBuffer).toList();
      FloatBuffer results =
          FloatBuffer.allocate(parts.stream().mapToInt(FloatBuffer::remaining).sum());
      parts.forEach(results::put);
      return results.array();
    }
  }

  @Override
  public void close() {
    net.close();
  }
}
