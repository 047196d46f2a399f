package org.oclvision.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.testing.TestImages.noise;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.oclvision.Accelerator;
import org.oclvision.ChannelOrder;
import org.oclvision.ComputeProgram;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PinnedImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.WorkSize;
import org.oclvision.YuvColors;
import org.oclvision.YuvImage;
import org.oclvision.YuvLayout;
import org.oclvision.depth.Calibration;
import org.oclvision.depth.DepthRegistration;
import org.oclvision.depth.Extrinsics;
import org.oclvision.depth.FrameSize;
import org.oclvision.hog.Grouping;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogExtractor;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;
import org.oclvision.hog.Windows;
import org.oclvision.net.Blob;
import org.oclvision.net.Network;
import org.oclvision.net.NetworkOutputs;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.Planted;
import org.oclvision.pose.PoseEstimator;
import org.oclvision.pose.PoseOptions;
import org.oclvision.pose.planted.PlantedMaps;
import org.oclvision.pose.planted.PlantedModel;
import org.oclvision.pose.planted.Skeletons;
import org.oclvision.tensor.ImageTensor;
import org.oclvision.tensor.Normalization;
import org.oclvision.tensor.Precision;
import org.oclvision.tensor.TensorShape;
import org.oclvision.tensor.UnaryOperation;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;

/** Every feature in one form, so that each fault can be tried on them all. */
enum Feature {
  IMAGES,
  YUV_IMAGES,
  OWN_KERNEL,
  WARP,
  HOG,
  HOG_WITH_SCORING_DEVICE,
  HOG_DESCRIPTORS,
  DEPTH,
  TENSOR,
  NETWORK,
  POSE;

  static final HostImage FRAME = noise(160, 144, PixelFormat.BGRA8, 1);

  private static final HostImage STAMP = noise(8, 8, PixelFormat.BGRA8, 2);
  private static final Normalization AS_BGR = Normalization.to(ChannelOrder.BGR);
  private static final HogModel PEOPLE = HogModel.people();
  private static final HogSearch EVERY_WINDOW =
      HogSearch.builder().scale(8).threshold(-100).grouping(Grouping.none()).build();
  private static final String INVERT =
      """
      #include <oclvision/image.h>

      kernel void invert(global uchar* pixels, Layout layout) {
        pixels[row_start(layout, get_global_id(0)) + get_global_id(0)] ^= 255;
      }
      """;

  Workload open(Accelerator device) {
    return open(device, FRAME);
  }

  /** Depth is registered into a camera with the size of {@code typical}. */
  Workload open(Accelerator device, HostImage typical) {
    return switch (this) {
      case IMAGES -> images(device, image -> image);
      case YUV_IMAGES -> images(device, Feature::asYuv);
      case OWN_KERNEL -> ownKernel(device);
      case WARP -> warp(Warper.create(device));
      case HOG -> hog(HogDetector.create(device, PEOPLE));
      case HOG_WITH_SCORING_DEVICE -> hog(HogDetector.create(device, device, PEOPLE));
      case HOG_DESCRIPTORS -> descriptors(HogExtractor.create(device, PEOPLE.geometry()));
      case DEPTH -> depth(device, FrameSize.of(typical));
      case TENSOR -> tensor(device);
      case NETWORK -> network(device);
      case POSE -> pose(device);
    };
  }

  /** The result without a fault. The feature's own tests show that it is right. */
  int expected(Accelerator device, HostImage image) {
    try (Workload workload = open(device, image)) {
      int result = workload.run(image);
      assertThat(workload.run(FRAME.region(1, 1, 130, 130))).as("%s", this).isNotEqualTo(result);
      return result;
    }
  }

  private static Workload images(Accelerator device, Function<HostImage, PixelImage> source) {
    DeviceImage resident = device.upload(source.apply(STAMP));
    PinnedImage pinned = device.allocatePinned(8, 8, resident.format());
    resident.copyTo(pinned);
    return new Workload(
        device,
        image -> {
          try (DeviceImage frame = device.upload(source.apply(image))) {
            resident.copyTo(frame.region(0, 0, 8, 8));
            pinned.copyTo(frame.region(8, 8, 8, 8));
            return hash(frame.download());
          }
        },
        () -> {
          pinned.close();
          resident.close();
        });
  }

  private static YuvImage asYuv(HostImage image) {
    return YuvImage.of(
        image.buffer(), image.width(), image.height(), YuvLayout.NV12, YuvColors.BT601_LIMITED);
  }

  private static Workload ownKernel(Accelerator device) {
    ComputeProgram program = device.compile(INVERT);
    return new Workload(
        device,
        image -> {
          HostImage result = image.copy();
          program.kernel("invert").run(WorkSize.of(128), result);
          return hash(result);
        },
        program::close);
  }

  private static Workload warp(Warper warper) {
    Warp turn = Warp.rotate(30);
    return new Workload(
        image -> hash(warper.apply(turn, image)),
        image -> warper.applyAsync(turn, image).thenApply(Feature::hash),
        warper::close);
  }

  private static Workload hog(HogDetector detector) {
    return new Workload(
        image -> detector.detect(image, EVERY_WINDOW).hashCode(),
        image -> detector.detectAsync(image, EVERY_WINDOW).thenApply(List::hashCode),
        detector::close);
  }

  private static Workload descriptors(HogExtractor extractor) {
    Windows few = Windows.every(64, 512);
    return new Workload(
        image -> Arrays.hashCode(extractor.describe(image, few).values()),
        image ->
            extractor.describeAsync(image, few).thenApply(all -> Arrays.hashCode(all.values())),
        extractor::close);
  }

  private static Workload depth(Accelerator device, FrameSize size) {
    int side = 64;
    Lens color = Lens.of(size.width(), size.width(), size.width() / 2.0, size.height() / 2.0);
    DepthRegistration registration =
        DepthRegistration.create(
            device,
            Calibration.of(
                Lens.of(4 * side, 4 * side, side / 2.0, side / 2.0),
                new FrameSize(side, side),
                color,
                size,
                Extrinsics.ofTranslation(0.05, 0, 0)));
    Function<HostImage, HostImage> wallFor =
        image -> {
          short[] wall = new short[side * side];
          Arrays.fill(wall, (short) (1000 + image.width()));
          return HostImage.of(wall, side, side, PixelFormat.GRAY16);
        };
    return new Workload(
        image -> hash(registration.register(wallFor.apply(image))),
        image -> registration.registerAsync(wallFor.apply(image)).thenApply(Feature::hash),
        registration::close);
  }

  private static Workload tensor(Accelerator device) {
    ImageTensor resident =
        ImageTensor.upload(
            device, TensorShape.nhwc(1, 1, 1, 2), Precision.FLOAT32, new float[] {1, 2});
    return new Workload(
        device,
        image -> {
          HostImage part = quarterOf(image);
          TensorShape shape = TensorShape.nhwc(1, part.height(), part.width(), 3);
          try (ImageTensor tensor = ImageTensor.allocate(device, shape, Precision.FLOAT32)) {
            tensor.write(0, part, AS_BGR);
            tensor.apply(UnaryOperation.affine(2, 1));
            return Arrays.hashCode(tensor.toArray()) + Arrays.hashCode(resident.toArray());
          }
        },
        resident::close);
  }

  private static Workload network(Accelerator device) {
    Network network =
        Network.create(device, Planted.seeded(PlantedModel.smallestNet(16)), Precision.FLOAT32);
    return new Workload(
        image -> {
          try (Blob input = blobOf(device, quarterOf(image))) {
            return hashAndClose(network.forward(input));
          }
        },
        image -> {
          Blob input = blobOf(device, quarterOf(image));
          return network
              .forwardAsync(input)
              .whenComplete((outputs, error) -> input.close())
              .thenApply(Feature::hashAndClose);
        },
        network::close);
  }

  private static Blob blobOf(Accelerator device, HostImage image) {
    Blob blob = Blob.allocate(device, 1, 3, image.height(), image.width());
    try {
      blob.write(0, image, AS_BGR);
      return blob;
    } catch (RuntimeException e) {
      blob.close();
      throw e;
    }
  }

  private static int hashAndClose(NetworkOutputs outputs) {
    try (outputs) {
      return Arrays.hashCode(outputs.blob().toArray());
    }
  }

  private static Workload pose(Accelerator device) {
    PlantedMaps maps =
        new PlantedMaps(BodyLayout.MPI, 128, 96)
            .plant(Skeletons.crowd(BodyLayout.MPI, 2, 128, 96, 1));
    PoseOptions options = PoseOptions.builder().netResolution(128, 96).build();
    PoseEstimator estimator = PoseEstimator.create(device, Planted.model(maps));
    return new Workload(
        image -> estimator.estimate(image, options).hashCode(),
        image -> estimator.estimateAsync(image, options).thenApply(List::hashCode),
        estimator::close);
  }

  /** As floats, it takes about as much memory as the whole image. */
  private static HostImage quarterOf(HostImage image) {
    return image.region(0, 0, image.width() / 2, image.height() / 2);
  }

  private static int hash(HostImage image) {
    CRC32C crc = new CRC32C();
    crc.update(image.buffer());
    return (int) crc.getValue();
  }
}
