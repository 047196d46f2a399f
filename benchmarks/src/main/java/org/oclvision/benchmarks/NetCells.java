package org.oclvision.benchmarks;

import static java.util.Objects.requireNonNull;
import static org.oclvision.benchmarks.Scenes.VGA;
import static org.oclvision.benchmarks.Way.ARRAY;
import static org.oclvision.benchmarks.Way.ASYNC;
import static org.oclvision.benchmarks.Way.DEVICE;
import static org.oclvision.benchmarks.Way.FILE;

import java.nio.FloatBuffer;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.oclvision.cli.bench.OpenCvNet;
import org.oclvision.cli.support.NetFiles;
import org.oclvision.cli.support.NetValues;
import org.oclvision.net.Blob;
import org.oclvision.net.Network;
import org.oclvision.net.NetworkOutputs;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.seeded.PoseNet;
import org.oclvision.tensor.Precision;

/** One pass of a network, on noise. */
final class NetCells {
  static final Model LIGHTWEIGHT = Model.seeded(PoseNet.LIGHTWEIGHT);
  static final Model MOBILENET = Model.seeded("mobilenet-v2", Classifiers::mobileNetV2, "logits");
  static final List<Integer> POSE_INPUT = List.of(1, 3, 368, 656);
  static final List<Integer> CLASSIFIER_INPUT = List.of(1, 3, 224, 224);

  private static final Model RESNET = Model.seeded("resnet-50", Classifiers::resNet50, "logits");

  /** OpenCV's OpenCL path builds kernels for each shape, which takes seconds. */
  private static final int MOST_ITEMS_ON_OPENCL = 1;

  private NetCells() {}

  static void addTo(Matrix matrix) {
    for (Model classifier : List.of(RESNET, MOBILENET)) {
      for (int batch : List.of(1, 4, 32)) {
        forward(matrix, classifier, List.of(batch, 3, 224, 224)).scaled();
      }
      forward(matrix, classifier, CLASSIFIER_INPUT).through(ARRAY);
      matrix
          .add("net.load", classifier.name(), Load.of(CLASSIFIER_INPUT), loading(classifier))
          .through(FILE);
    }
    forward(matrix, LIGHTWEIGHT, POSE_INPUT).scaled().through(ARRAY, ASYNC);
    forward(matrix, LIGHTWEIGHT, List.of(1, 3, 120, 160)).scaled();
    forward(matrix, LIGHTWEIGHT, List.of(1, 3, 1080, 1920)).scaled();
    forward(matrix, Model.seeded(PoseNet.BODY_25), POSE_INPUT);
    forward(matrix, Model.seeded(PoseNet.COCO), POSE_INPUT);
    addTrained(matrix);
  }

  /** The SSDs end before their boxes are decoded, which noise would give nothing to do. */
  private static void addTrained(Matrix matrix) {
    Model refiner = Model.trained("mtcnn-2", "caffe/mtcnn/det2", "prob1", "conv5-2");
    forward(
        matrix,
        Model.trained("mtcnn-1", "caffe/mtcnn/det1", "prob1", "conv4-2"),
        List.of(1, 3, 480, 640));
    forward(matrix, refiner, List.of(1, 3, 24, 24)).scaled().through(ARRAY);
    forward(matrix, refiner, List.of(256, 3, 24, 24)).scaled();
    forward(
        matrix,
        Model.trained("mtcnn-3", "caffe/mtcnn/det3", "prob1", "conv6-2", "conv6-3"),
        List.of(16, 3, 48, 48));
    forward(matrix, Model.trained("wechat-sr", "caffe/wechat/sr", "fc"), List.of(1, 1, 224, 224));
    forward(
        matrix,
        Model.trained("wechat-detect", "caffe/wechat/detect", "mbox_loc", "mbox_conf_flatten"),
        List.of(1, 1, 384, 384));
    List<Integer> qvga = List.of(1, 3, 240, 320);
    forward(
        matrix,
        Model.trained(
            "yuface", "caffe/yuface/yufacedetectnet-open-v1", "mbox_loc", "mbox_conf_flatten"),
        qvga);
    forward(
        matrix,
        Model.trained("ultraface-caffe", "caffe/ultraface/RFB-320", "boxes", "scores"),
        qvga);
    forward(
            matrix,
            Model.trained("ultraface-onnx", "onnx/version-RFB-320.onnx", "boxes", "scores"),
            qvga)
        .through(ARRAY);
    forward(
            matrix,
            Model.trained("mnist", "onnx/mnist-8.onnx", "Plus214_Output_0"),
            List.of(1, 1, 28, 28))
        .through(ARRAY);
  }

  static Check check(float[] found, Supplier<float[]> reference, Precision precision) {
    return Check.ofFloats(found, reference.get(), NetValues.tolerance(precision));
  }

  static Work<float[]> inOpenCv(Scope scope, Model model, List<Integer> shape, boolean onOpenCl) {
    OpenCvNet net = scope.own(model.inOpenCv(scope, onOpenCl));
    Constant input = noise(shape);
    return Work.returning(() -> net.forward(input, model.outputNames()));
  }

  static Constant noise(List<Integer> shape) {
    return NetValues.noise(Shape.of(shape));
  }

  /** From the files to the first result. */
  static Work<float[]> loadingInOpenCv(Scope scope, Model model) {
    Constant input = noise(CLASSIFIER_INPUT);
    return Work.returning(
        () -> {
          try (OpenCvNet net = model.inOpenCv(scope, false)) {
            return net.forward(input, model.outputNames());
          }
        });
  }

  private static Matrix.Entry forward(Matrix matrix, Model model, List<Integer> shape) {
    Job<float[]> job =
        new Job<>((scope, cell) -> ours(scope, cell, model, shape), NetCells::check)
            .beside(Rival.OPENCV_CPU, scope -> inOpenCv(scope, model, shape, false))
            .besideCudnn(() -> LayerList.of(model, shape));
    if (shape.get(0) <= MOST_ITEMS_ON_OPENCL && Load.of(shape).pixels() <= Load.of(VGA).pixels()) {
      job.beside(Rival.OPENCV_OPENCL, scope -> inOpenCv(scope, model, shape, true));
    }
    return matrix
        .add("net.forward", model.name(), Load.of(shape), job)
        .through(DEVICE)
        .inHalves(DEVICE);
  }

  private static Work<float[]> ours(Scope scope, Cell cell, Model model, List<Integer> shape) {
    Network network = scope.own(Network.create(scope.gpu(), model.cached(), cell.precision()));
    float[] values = noise(shape).floats();
    if (cell.way() == ASYNC) {
      return Work.streamed(
          scope,
          () -> {
            Blob lane = scope.own(Blob.allocate(scope.gpu(), shape));
            return () -> {
              lane.write(values);
              return network.forwardAsync(lane, model.outputNames()).thenApply(NetCells::take);
            };
          });
    }
    Blob input = scope.own(Blob.allocate(scope.gpu(), shape));
    input.write(values);
    if (cell.way() == ARRAY) {
      return Work.returning(
          () -> {
            input.write(values);
            return take(network.forward(input, model.outputNames()));
          });
    }
    NetworkOutputs outputs = scope.own(network.forward(input, model.outputNames()));
    return Work.of(
        scope.finishing(() -> network.forwardInto(input, outputs.asMap())), () -> take(outputs));
  }

  private static Job<float[]> loading(Model model) {
    Job.Ours<float[]> ours =
        (scope, cell) -> {
          Blob input = scope.own(Blob.allocate(scope.gpu(), CLASSIFIER_INPUT));
          input.write(noise(CLASSIFIER_INPUT).floats());
          NetFiles files = model.files().get();
          return Work.returning(
              () -> {
                try (Network network =
                    Network.load(scope.gpu(), requireNonNull(files.prototxt()), files.model())) {
                  return take(network.forward(input));
                }
              });
        };
    return new Job<>(ours, NetCells::check)
        .beside(Rival.OPENCV_CPU, scope -> loadingInOpenCv(scope, model));
  }

  /** Reads the blobs, one after another, and closes them. */
  private static float[] take(NetworkOutputs outputs) {
    try (outputs) {
      Collection<Blob> blobs = outputs.asMap().values();
      FloatBuffer all = FloatBuffer.allocate(blobs.stream().mapToInt(Blob::count).sum());
      blobs.forEach(blob -> all.put(blob.toArray()));
      return all.array();
    }
  }
}
