package org.oclvision.cli.bench;

import java.util.Arrays;
import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.PinnedImage;
import org.oclvision.PixelFormat;
import org.oclvision.cli.scenes.RoomAgreement;
import org.oclvision.cli.scenes.RoomScene;
import org.oclvision.cli.support.Units;
import org.oclvision.depth.DepthRegistration;
import org.oclvision.depth.FrameSize;
import org.oclvision.depth.RegistrationOptions;

/**
 * Registration of a Kinect-sized depth frame, checked against the scene that it was traced from.
 */
final class DepthSuite implements Suite {
  private static final List<FrameSize> SIZES =
      List.of(new FrameSize(1920, 1080), new FrameSize(960, 540));
  private static final int REPEATS = 100;

  @Override
  public String name() {
    return "depth";
  }

  @Override
  public void run(Bench bench) {
    HostImage depth = RoomScene.depth();
    SIZES.forEach(size -> measure(bench, depth, size));
  }

  private static void measure(Bench bench, HostImage depth, FrameSize size) {
    RegistrationOptions options = RegistrationOptions.builder().outputSize(size).build();
    PixelFormat format = depth.format();
    Stopwatch stopwatch = bench.stopwatch;
    // An accelerator of its own, so that the memory in use is this size's alone.
    try (Accelerator accelerator = bench.devices.open();
        DepthRegistration registration =
            DepthRegistration.create(accelerator, RoomScene.CAMERAS, options);
        PinnedImage from = Bench.pinnedCopy(accelerator, depth);
        PinnedImage to = accelerator.allocatePinned(size.width(), size.height(), format)) {
      Section section =
          new Section(
              "Depth registration, %s into %s".formatted(FrameSize.of(depth), size),
              accelerator.device().toString());

      Runnable pinned = () -> registration.register(from, to);
      HostImage result = HostImage.allocate(size.width(), size.height(), format);
      section.ours("oclvision, pinned to pinned", stopwatch.time(pinned));
      section.ours(
          "oclvision, ordinary memory", stopwatch.time(() -> registration.register(depth, result)));
      section.facts().put("Our device memory", memoryPerPixel(accelerator, size));
      byte[] expected = result.toByteArray();
      boolean same =
          Arrays.equals(
              expected, timeOnDevice(stopwatch, section, accelerator, registration, depth));
      section.stagesMs().putAll(stopwatch.stages(accelerator, pinned));

      int repeats = stopwatch.repeat == null ? REPEATS : stopwatch.repeat;
      for (int run = 0; run < repeats && same; run++) {
        pinned.run();
        same = Arrays.equals(expected, to.toByteArray());
      }
      section.check(
          same,
          "%s runs and every kind of memory give %s bytes"
              .formatted(repeats, same ? "the same" : "different"));
      RoomAgreement truth =
          RoomAgreement.of(
              result, registration.outputLens(), RoomScene.CAMERAS.depthToColor(), 0.01);
      // The colour camera's view is wider than the depth camera's.
      section.check(truth.covered() >= 0.7 && truth.close() >= 0.997, truth.describe());
      bench.report(section);
    }
  }

  private static String memoryPerPixel(Accelerator accelerator, FrameSize size) {
    long bytes = accelerator.usage().deviceBytes();
    return "%s, %s bytes per output pixel"
        .formatted(
            Units.bytes(bytes), Units.rounded((double) bytes / size.width() / size.height()));
  }

  private static byte[] timeOnDevice(
      Stopwatch stopwatch,
      Section section,
      Accelerator accelerator,
      DepthRegistration registration,
      HostImage depth) {
    FrameSize size = registration.outputSize();
    try (DeviceImage from = accelerator.upload(depth);
        DeviceImage to = accelerator.allocate(size.width(), size.height(), depth.format())) {
      Runnable resident = () -> registration.register(from, to);
      section.ours("oclvision, on the device", stopwatch.time(accelerator, resident));
      section
          .facts()
          .put(
              "Our kernels for a device image, ms",
              Units.list(stopwatch.stages(accelerator, resident)));
      return to.download().toByteArray();
    }
  }
}
