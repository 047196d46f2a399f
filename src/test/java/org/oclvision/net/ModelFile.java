package org.oclvision.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bytedeco.opencv.global.opencv_core.CV_32F;
import static org.bytedeco.opencv.global.opencv_dnn.readNetFromCaffe;
import static org.bytedeco.opencv.global.opencv_dnn.readNetFromONNX;

import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.MatVector;
import org.bytedeco.opencv.opencv_core.StringVector;
import org.bytedeco.opencv.opencv_dnn.Net;
import org.oclvision.Accelerator;
import org.oclvision.net.seeded.SeededWeights;
import org.oclvision.tensor.Precision;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TextFiles;

/** A model on disk that both we and OpenCV run. An ONNX model has no prototxt. */
public record ModelFile(Path prototxt, Path weights) {
  static ModelFile shared(String stem) {
    return stem.endsWith(".onnx")
        ? new ModelFile(null, SharedData.path("nets/" + stem))
        : new ModelFile(
            SharedData.path("nets/" + stem + ".prototxt"),
            SharedData.path("nets/" + stem.replace("_deploy", "") + ".caffemodel"));
  }

  /** From a prototxt, or from its text. */
  public static ModelFile seeded(Object prototxt) {
    Path text = prototxt instanceof Path file ? file : TextFiles.write(prototxt.toString());
    Path weights = TextFiles.write(new byte[0], ".caffemodel");
    SeededWeights.write(text, weights, 1);
    return new ModelFile(text, weights);
  }

  static double tolerance(Precision precision) {
    return precision == Precision.FLOAT16 ? 1e-2 : 1e-4;
  }

  public NetworkModel read() {
    return prototxt == null
        ? NetworkModel.readOnnx(weights)
        : NetworkModel.readCaffe(prototxt, weights);
  }

  /** The only output, in float32 on the best device. */
  Tensor run(Tensor input) {
    return run(TestDevices.best(), Precision.FLOAT32, input, List.of()).get(0);
  }

  List<Tensor> run(Accelerator accelerator, Precision precision, Tensor input, List<String> blobs) {
    try (Network network = Network.create(accelerator, read(), precision);
        Blob blob = input.upload(accelerator);
        NetworkOutputs outputs = network.forward(blob, blobs.toArray(String[]::new))) {
      return outputs.asMap().values().stream().map(Tensor::of).toList();
    }
  }

  /** For Caffe, OpenCV takes the names of layers rather than of tops. */
  List<Tensor> runInOpenCv(Tensor input, List<String> layers) {
    Accelerator.isAvailable();
    try (Net net =
            prototxt == null
                ? readNetFromONNX(weights.toString())
                : readNetFromCaffe(prototxt.toString(), weights.toString());
        Mat mat = new Mat(input.shape().size(), input.sizes(), CV_32F);
        MatVector outputs = new MatVector();
        StringVector names = new StringVector(layers.toArray(String[]::new))) {
      // Its fusions get some odd graphs wrong, and its Winograd is less accurate.
      net.enableFusion(false);
      net.enableWinograd(false);
      mat.<FloatBuffer>createBuffer().put(input.values());
      net.setInput(mat);
      net.forward(outputs, names);
      List<Tensor> results = new ArrayList<>();
      for (Mat output : outputs.get()) {
        float[] values = new float[(int) output.total()];
        output.<FloatBuffer>createBuffer().get(values);
        results.add(
            new Tensor(
                IntStream.range(0, output.dims()).map(output::size).boxed().toList(), values));
      }
      return results;
    }
  }

  /** Compares some layers in both precisions, and returns the largest distance in each. */
  double[] assertAgrees(Accelerator accelerator, Tensor input, List<String> layers) {
    List<Tensor> expected = runInOpenCv(input, layers);
    double[] largest = new double[2];
    for (Precision precision : Precision.values()) {
      List<Tensor> found = run(accelerator, precision, input, layers);
      for (int i = 0; i < layers.size(); i++) {
        String what = weights.getFileName() + " " + layers.get(i) + " in " + precision;
        // OpenCV's matrices have at least two axes.
        assertThat(withoutOnes(found.get(i))).as(what).isEqualTo(withoutOnes(expected.get(i)));
        double distance = found.get(i).distanceFrom(expected.get(i));
        assertThat(distance).as(what).isLessThanOrEqualTo(tolerance(precision));
        largest[precision.ordinal()] = Math.max(largest[precision.ordinal()], distance);
      }
    }
    return largest;
  }

  private static List<Integer> withoutOnes(Tensor tensor) {
    return tensor.shape().stream().filter(size -> size != 1).toList();
  }
}
