package org.oclvision.cli.compile;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.YuvColors;
import org.oclvision.YuvImage;
import org.oclvision.YuvLayout;
import org.oclvision.cli.detect.DetectorOptions;
import org.oclvision.cli.scenes.RoomScene;
import org.oclvision.cli.support.NetFiles;
import org.oclvision.cli.support.NetPrecision;
import org.oclvision.cli.support.Size;
import org.oclvision.cli.support.UsageException;
import org.oclvision.depth.DepthRegistration;
import org.oclvision.depth.FrameSize;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.hog.HogModel;
import org.oclvision.net.Blob;
import org.oclvision.net.Network;
import org.oclvision.net.NetworkModel;
import org.oclvision.pose.PoseEstimator;
import org.oclvision.pose.PoseOptions;
import org.oclvision.tensor.DeviceTensor;
import org.oclvision.tensor.ImageTensor;
import org.oclvision.tensor.PlanarTensor;
import org.oclvision.tensor.Precision;
import org.oclvision.tensor.TensorShape;
import org.oclvision.warp.Border;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Calls on blank inputs that make a feature ask for its programs, and the options that pick them.
 */
final class Rehearsals {
  private static final int SIDE = 8;
  private static final Lens LENS = Lens.of(SIDE, SIDE, 4, 4, 0.1, 0, 0, 0);

  enum Feature {
    HOG,
    SCORING,
    WARP,
    DEPTH,
    TENSOR,
    YUV,
    NET,
    POSE;

    /** Whether a step needs several programs, and so goes on only if each can be built. */
    boolean mustRun() {
      return this == NET || this == POSE;
    }
  }

  enum MappingName {
    AFFINE,
    RESIZE,
    PERSPECTIVE,
    UNDISTORT,
    REMAP
  }

  interface Step {
    void runOn(Accelerator accelerator);
  }

  @Mixin DetectorOptions detector = new DetectorOptions();

  @Option(
      names = "--channels",
      paramLabel = "N",
      split = ",",
      description = "hog and warp: the images' numbers of channels. Default: 1,3.")
  List<Integer> channels = List.of(1, 3);

  @Option(
      names = "--samples",
      paramLabel = "TYPE",
      split = ",",
      description = "warp: uint8 (the default), uint16 or float32.")
  List<SampleType> samples = List.of(SampleType.UINT8);

  @Option(
      names = "--interpolation",
      paramLabel = "NAME",
      split = ",",
      description = "warp: nearest, linear (the default), cubic or area.")
  List<Interpolation> filters = List.of(Interpolation.LINEAR);

  @Option(
      names = "--mapping",
      paramLabel = "NAME",
      split = ",",
      description = "warp: affine (the default), resize, perspective, undistort or remap.")
  List<MappingName> mappings = List.of(MappingName.AFFINE);

  @Option(names = "--model", paramLabel = "FILE", description = "net and pose: the model.")
  @Nullable Path model;

  @Option(names = "--prototxt", paramLabel = "FILE", description = "The layers of a .caffemodel.")
  @Nullable Path prototxt;

  @Option(names = "--precision", paramLabel = "NAME", description = "fp32 (the default) or fp16.")
  NetPrecision precision = NetPrecision.FP32;

  @Option(
      names = "--shape",
      paramLabel = "N",
      split = ",",
      description = "net: the shape of its one input. Default: the model's own.")
  @Nullable List<Integer> shape;

  @Option(names = "--size", paramLabel = "WxH", description = "pose: the size of the images.")
  @Nullable Size size;

  List<Path> inputFiles() {
    return Stream.of(model, prototxt, detector.file()).filter(Objects::nonNull).toList();
  }

  List<Step> of(Feature feature) {
    return switch (feature) {
      case HOG -> hog(detector.model());
      case SCORING -> scoring(detector.model());
      case WARP -> warp();
      case DEPTH ->
          List.of(
              depth(PixelFormat.GRAY16),
              depth(PixelFormat.GRAY_FLOAT),
              undistortion(PixelFormat.GRAY8),
              undistortion(PixelFormat.BGR8));
      case TENSOR -> tensor();
      case YUV -> List.of(Rehearsals::yuv);
      case NET -> List.of(net(required(model, "--model")));
      case POSE ->
          List.of(pose(required(model, "--model"), required(size, "--size")), Rehearsals::yuv);
    };
  }

  private List<Step> hog(HogModel chosen) {
    Extent window = chosen.geometry().window();
    List<Step> steps = new ArrayList<>();
    for (int count : channels) {
      PixelFormat format = PixelFormat.of(count, SampleType.UINT8);
      HostImage image = HostImage.allocate(window.width(), window.height(), format);
      steps.add(
          device -> {
            try (HogDetector made = HogDetector.create(device, chosen)) {
              made.detect(image);
            }
          });
    }
    if (channels.contains(3)) {
      steps.add(Rehearsals::yuv);
    }
    return steps;
  }

  /** Videos need it. */
  private static void yuv(Accelerator device) {
    device.upload(YuvImage.of(new byte[3], 1, 1, YuvLayout.I420, YuvColors.BT709_LIMITED)).close();
  }

  private static List<Step> scoring(HogModel chosen) {
    return List.of(device -> HogDetector.create(device, device, chosen).close());
  }

  private List<Step> warp() {
    List<Step> steps = new ArrayList<>();
    for (int count : channels) {
      for (SampleType type : samples) {
        HostImage image = HostImage.allocate(SIDE, SIDE, PixelFormat.of(count, type));
        for (Interpolation filter : filters) {
          for (MappingName mapping : mappings) {
            for (Warp warp :
                examples(filter == Interpolation.AREA ? MappingName.RESIZE : mapping)) {
              steps.add(warping(warp.interpolation(filter), image));
            }
          }
        }
      }
    }
    return steps;
  }

  private static Step warping(Warp warp, HostImage image) {
    return device -> {
      try (Warper warper = Warper.create(device)) {
        warper.apply(warp, image);
      }
    };
  }

  /** Floats that move by whole pixels have their own program, as has a CPU's plain resize. */
  private static List<Warp> examples(MappingName mapping) {
    return switch (mapping) {
      case AFFINE -> List.of(Warp.rotate(30), Warp.rotate(0));
      case RESIZE ->
          Stream.of(Warp.resize(3, 3), Warp.resize(SIDE, SIDE))
              .flatMap(plain -> Stream.of(plain, plain.border(Border.ZERO)))
              .toList();
      case PERSPECTIVE -> List.of(Warp.matrix(1, 0, 0, 0, 1, 0, 0.01, 0, 1));
      case UNDISTORT -> List.of(Warp.undistort(LENS));
      case REMAP ->
          List.of(
              Warp.remap(HostImage.allocate(SIDE, SIDE, PixelFormat.of(2, SampleType.FLOAT32))));
    };
  }

  /** {@code register --undistorted} needs it for the colour frames. */
  private static Step undistortion(PixelFormat format) {
    return warping(Warp.undistort(LENS), HostImage.allocate(SIDE, SIDE, format));
  }

  private static Step depth(PixelFormat format) {
    FrameSize frame = RoomScene.CAMERAS.depthSize().orElseThrow();
    HostImage image = HostImage.allocate(frame.width(), frame.height(), format);
    return device -> {
      try (DepthRegistration registration = DepthRegistration.create(device, RoomScene.CAMERAS)) {
        registration.register(image);
      }
    };
  }

  private static List<Step> tensor() {
    TensorShape small = TensorShape.nchw(1, 4, SIDE, SIDE);
    List<Step> steps = new ArrayList<>();
    steps.add(scaling(device -> PlanarTensor.allocate(device, small)));
    for (Precision stored : Precision.values()) {
      steps.add(scaling(device -> ImageTensor.allocate(device, small, stored)));
      steps.add(scaling(device -> ImageTensor.allocateInBuffer(device, small, stored)));
    }
    return steps;
  }

  private static Step scaling(Function<Accelerator, DeviceTensor> allocate) {
    return device -> {
      try (DeviceTensor tensor = allocate.apply(device)) {
        tensor.scale(2);
      }
    };
  }

  private Step net(Path file) {
    NetworkModel read = new NetFiles(file, prototxt).read();
    if (shape != null && read.inputNames().size() != 1) {
      throw new UsageException("--shape is for a model with one input, not " + read.inputNames());
    }
    return device -> {
      Map<String, Blob> inputs = new LinkedHashMap<>();
      for (String name : read.inputNames()) {
        List<Integer> sizes = Objects.requireNonNullElseGet(shape, () -> read.declaredShape(name));
        if (sizes.isEmpty() || sizes.stream().anyMatch(length -> length < 1)) {
          throw new UsageException(name + " has the shape " + sizes + "; give one with --shape");
        }
        Blob input = Blob.allocate(device, sizes);
        input.write(new float[input.count()]);
        inputs.put(name, input);
      }
      try (Network network = Network.create(device, read, precision.value())) {
        network.forward(inputs).close();
      }
      inputs.values().forEach(Blob::close);
    };
  }

  private Step pose(Path file, Size frame) {
    NetworkModel read = new NetFiles(file, prototxt).readForPose();
    HostImage image = HostImage.allocate(frame.width(), frame.height(), PixelFormat.BGR8);
    return device -> {
      try (PoseEstimator estimator = PoseEstimator.create(device, read, precision.value())) {
        estimator.estimate(image);
        // As a video's frame, which gets a wider network if it is wider than 16:9.
        estimator.estimate(image, PoseOptions.builder().aspectLimit(0).build());
      }
    };
  }

  private static <T> T required(@Nullable T value, String option) {
    if (value == null) {
      throw new UsageException("this feature's kernels depend on " + option);
    }
    return value;
  }
}
