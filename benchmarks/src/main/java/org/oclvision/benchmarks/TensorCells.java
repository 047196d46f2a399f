package org.oclvision.benchmarks;

import static org.bytedeco.opencv.global.opencv_core.CV_32F;
import static org.bytedeco.opencv.global.opencv_core.add;
import static org.bytedeco.opencv.global.opencv_dnn.blobFromImage;
import static org.bytedeco.opencv.global.opencv_imgproc.THRESH_TOZERO;
import static org.bytedeco.opencv.global.opencv_imgproc.threshold;
import static org.oclvision.PixelFormat.GRAY_FLOAT;
import static org.oclvision.benchmarks.Scenes.HD;
import static org.oclvision.benchmarks.Scenes.VGA;
import static org.oclvision.benchmarks.Way.ARRAY;
import static org.oclvision.benchmarks.Way.BUFFERED_IMAGE;
import static org.oclvision.benchmarks.Way.BYTE_BUFFER;
import static org.oclvision.benchmarks.Way.DEVICE;
import static org.oclvision.benchmarks.Way.MAT;
import static org.oclvision.benchmarks.Way.PINNED;
import static org.oclvision.benchmarks.Way.SUB_MAT;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.oclvision.ChannelOrder;
import org.oclvision.ComputeKernel;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.SampleType;
import org.oclvision.WorkSize;
import org.oclvision.cli.bench.Timing;
import org.oclvision.cli.support.KernelFiles;
import org.oclvision.cli.support.NetValues;
import org.oclvision.cli.support.Size;
import org.oclvision.net.Blob;
import org.oclvision.net.graph.Shape;
import org.oclvision.tensor.BinaryOperation;
import org.oclvision.tensor.DeviceTensor;
import org.oclvision.tensor.ImageTensor;
import org.oclvision.tensor.Normalization;
import org.oclvision.tensor.PlanarTensor;
import org.oclvision.tensor.Precision;
import org.oclvision.tensor.TensorShape;
import org.oclvision.tensor.UnaryOperation;

/** Images into tensors, and arithmetic on those. OpenCV holds a tensor as a matrix of floats. */
final class TensorCells {
  private static final float MEAN = 128;
  private static final float SCALE = 1 / 256f;
  private static final Normalization NORMALIZATION =
      Normalization.to(ChannelOrder.RGB).mean(MEAN).scale(SCALE);

  private static final float FACTOR = 3;

  /** What a call does with two tensors of one kind. */
  private interface Step {
    Runnable prepare(Scope scope, DeviceTensor from, DeviceTensor to);
  }

  private TensorCells() {}

  static void addTo(Matrix matrix) {
    matrix
        .add("tensor.write", "image", Load.of(HD), fromImage(HD))
        .through(ARRAY, BYTE_BUFFER, MAT, SUB_MAT, BUFFERED_IMAGE, PINNED, DEVICE)
        .inHalves(DEVICE);
    for (Size size : Scenes.SIZES) {
      matrix.add("tensor.write", "image", Load.of(size), fromImage(size)).scaled();
    }
    OpenCvStep scaling =
        OpenCvStep.of(
            (from, to) -> from.convertTo(to, CV_32F, FACTOR, 0),
            (from, to) -> from.convertTo(to, CV_32F, FACTOR, 0));
    OpenCvStep rectifying =
        OpenCvStep.of(
            (from, to) -> threshold(from, to, 0, 0, THRESH_TOZERO),
            (from, to) -> threshold(from, to, 0, 0, THRESH_TOZERO));
    OpenCvStep adding =
        OpenCvStep.of((from, to) -> add(from, from, to), (from, to) -> add(from, from, to));
    OpenCvStep copying =
        OpenCvStep.of((from, to) -> from.copyTo(to), (from, to) -> from.copyTo(to));
    Step sum = (scope, from, to) -> () -> from.apply(BinaryOperation.ADD, from, to);
    Step relu = (scope, from, to) -> () -> from.apply(UnaryOperation.relu(), to);
    for (Size size : List.of(VGA, HD)) {
      elementWise(matrix, "tensor.apply", "planar-relu", size, relu, rectifying);
      elementWise(matrix, "tensor.apply", "planar-add", size, sum, adding);
    }
    elementWise(matrix, "tensor.apply", "texels-relu", HD, relu, rectifying).inHalves(DEVICE);
    elementWise(matrix, "tensor.apply", "texels-add", HD, sum, adding);
    elementWise(matrix, "tensor.apply", "texel-buffer-relu", HD, relu, rectifying);
    elementWise(
        matrix, "tensor.copyTo", "planar", HD, (scope, from, to) -> () -> from.copyTo(to), copying);
    elementWise(matrix, "kernel.run", "texels-multiply", HD, TensorCells::ownKernel, scaling);
    elementWise(matrix, "kernel.run", "texel-buffer-multiply", HD, TensorCells::ownKernel, scaling);
    addScale(matrix);
    addLayout(matrix);
  }

  private static Job<float[]> fromImage(Size size) {
    TensorShape shape = TensorShape.nchw(1, 3, size.height(), size.width());
    Job.Ours<float[]> ours =
        (scope, cell) -> {
          HostImage street = Scenes.street(size);
          PlanarTensor planes = scope.own(PlanarTensor.allocate(scope.gpu(), shape));
          DeviceTensor tensor =
              cell.precision() == Precision.FLOAT32
                  ? planes
                  : scope.own(ImageTensor.allocate(scope.gpu(), shape, cell.precision()));
          Supplier<PixelImage> image = cell.way().hold(scope, street);
          Runnable write = () -> tensor.write(0, image.get(), NORMALIZATION);
          Supplier<float[]> result =
              () -> {
                tensor.copyTo(planes);
                return planes.toArray();
              };
          return cell.way().isOnDevice()
              ? Work.enqueued(scope, write, result)
              : Work.of(scope.finishing(write), result);
        };
    OpenCvStep theirs = blobStep();
    // The result stays on the device, so OpenCV's upload is timed and its download is not.
    return theirs
        .rivalling(floatJob(ours), () -> Scenes.street(size), OpenCvStep::floatsOf)
        .beside(Rival.OPENCV_OPENCL, scope -> theirs.uploading(scope, Scenes.street(size)));
  }

  private static OpenCvStep blobStep() {
    return OpenCvStep.of(
        (from, to) -> blobFromImage(from, to, SCALE, null, Scalar.all(MEAN), true, false, CV_32F),
        (from, to) -> blobFromImage(from, to, SCALE, null, Scalar.all(MEAN), true, false, CV_32F));
  }

  private static Matrix.Entry elementWise(
      Matrix matrix, String operation, String variant, Size size, Step step, OpenCvStep theirs) {
    Job.Ours<float[]> ours =
        (scope, cell) -> {
          DeviceTensor from = allocate(scope, variant, shapeOf(size), cell.precision());
          DeviceTensor to = allocate(scope, variant, shapeOf(size), cell.precision());
          from.write(values(size));
          return Work.enqueued(scope, step.prepare(scope, from, to), to::toArray);
        };
    Job<float[]> job = theirs.rivalling(floatJob(ours), () -> asImage(size), OpenCvStep::floatsOf);
    return matrix.add(operation, variant, Load.of(size), job).through(DEVICE);
  }

  /** A variant's name starts with its kind of tensor. */
  private static DeviceTensor allocate(
      Scope scope, String variant, TensorShape shape, Precision precision) {
    if (variant.startsWith("planar")) {
      return scope.own(PlanarTensor.allocate(scope.gpu(), shape));
    }
    return scope.own(
        variant.startsWith("texel-buffer")
            ? ImageTensor.allocateInBuffer(scope.gpu(), shape, precision)
            : ImageTensor.allocate(scope.gpu(), shape, precision));
  }

  private static Runnable ownKernel(Scope scope, DeviceTensor from, DeviceTensor to) {
    ImageTensor texels = (ImageTensor) from;
    ComputeKernel kernel =
        scope
            .own(
                scope
                    .gpu()
                    .compile(
                        multiplySource(), texels.compilerOptions() + " -DFACTOR=" + FACTOR + "f"))
            .kernel("multiply");
    WorkSize size = WorkSize.of(texels.texelColumns(), texels.texelRows());
    WorkSize grouped = scope.isOnGpu() && texels.isImage() ? size.inGroupsOf(16, 8) : size;
    return () -> kernel.run(grouped, from, to);
  }

  private static String multiplySource() {
    return KernelFiles.read(Timing.class, "multiply.cl");
  }

  /**
   * One heatmap of many, in place. A factor of -1 keeps the values finite however often it runs.
   */
  private static void addScale(Matrix matrix) {
    Job.Ours<float[]> ours =
        (scope, cell) -> {
          Blob map =
              scope
                  .own(Blob.upload(scope.gpu(), values(VGA), 1, 4, VGA.height(), VGA.width()))
                  .channel(0);
          return Work.enqueued(
              scope,
              () -> map.scale(-1),
              () -> {
                map.write(Arrays.copyOf(values(VGA), map.count()));
                map.scale(-1);
                return map.toArray();
              });
        };
    OpenCvStep negating =
        OpenCvStep.of(
            (from, to) -> from.convertTo(to, CV_32F, -1, 0),
            (from, to) -> from.convertTo(to, CV_32F, -1, 0));
    Supplier<HostImage> plane =
        () -> HostImage.of(values(VGA), VGA.width(), VGA.height(), GRAY_FLOAT);
    matrix
        .add(
            "blob.scale",
            "channel",
            Load.of(VGA),
            negating.rivalling(floatJob(ours), plane, OpenCvStep::floatsOf))
        .through(DEVICE);
  }

  private static void addLayout(Matrix matrix) {
    Job.Ours<float[]> ours =
        (scope, cell) -> {
          ImageTensor texels =
              scope.own(
                  ImageTensor.upload(scope.gpu(), shapeOf(HD), Precision.FLOAT32, values(HD)));
          PlanarTensor planes = scope.own(PlanarTensor.allocate(scope.gpu(), shapeOf(HD)));
          return Work.enqueued(scope, () -> texels.copyTo(planes), planes::toArray);
        };
    OpenCvStep splitting =
        OpenCvStep.of((from, to) -> blobFromImage(from, to), (from, to) -> blobFromImage(from, to));
    matrix
        .add(
            "tensor.copyTo",
            "nhwc-to-nchw",
            Load.of(HD),
            splitting.rivalling(floatJob(ours), () -> asImage(HD), OpenCvStep::floatsOf))
        .through(DEVICE);
  }

  static float[] values(Size size) {
    return NetValues.noise(Shape.of(shapeOf(size).size())).floats();
  }

  static TensorShape shapeOf(Size size) {
    return TensorShape.nchw(1, 4, size.height(), size.width());
  }

  static HostImage asImage(Size size) {
    return HostImage.of(
        values(size), size.width(), size.height(), PixelFormat.of(4, SampleType.FLOAT32));
  }

  private static Job<float[]> floatJob(Job.Ours<float[]> ours) {
    return new Job<>(
        ours,
        (found, reference, precision) ->
            Check.ofFloats(found, reference.get(), precision == Precision.FLOAT16 ? 1e-3 : 1e-6));
  }
}
