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
import java.util.stream.Stream;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.MatVector;
import org.bytedeco.opencv.opencv_core.StringVector;
import org.bytedeco.opencv.opencv_dnn.Net;
import org.oclvision.cli.support.NetFiles;
import org.oclvision.net.graph.Constant;

/** A model with one input, in OpenCV's dnn module. */
public final class OpenCvNet implements AutoCloseable {
  private final Net net;

  /** On OpenCL, it runs on the device that {@link OpenCvDevice} chose. */
  public OpenCvNet(NetFiles files, boolean onOpenCl) {
    // Without this, OpenCV quietly runs on the CPU unless the GPU is Intel's.
    if (onOpenCl && System.getenv("OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES") == null) {
      throw new AbsentException("it needs OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES=1 to be set");
    }
    Path prototxt = files.prototxt();
    String weights = files.model().toString();
    net =
        prototxt == null
            ? readNetFromONNX(weights)
            : readNetFromCaffe(prototxt.toString(), weights);
    net.setPreferableBackend(DNN_BACKEND_OPENCV);
    net.setPreferableTarget(onOpenCl ? DNN_TARGET_OPENCL : DNN_TARGET_CPU);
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
