package org.oclvision.cli.register;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.support.Size;
import org.oclvision.cli.support.UsageException;
import org.oclvision.depth.AzureKinect.ColorResolution;
import org.oclvision.depth.AzureKinect.DepthMode;
import org.oclvision.depth.Calibration;
import org.oclvision.depth.CalibrationReader;
import org.oclvision.depth.FrameSize;
import org.oclvision.depth.MissingChoiceException;
import picocli.CommandLine.Option;

/** The options that say where the calibration is, and settle what its files leave open. */
final class CalibrationOptions {
  @Option(
      names = "--calibration",
      paramLabel = "PATH",
      arity = "1..*",
      required = true,
      description = "Files or folders from iai_kinect2, ROS, OpenCV, RealSense or Azure Kinect.")
  List<Path> paths = new ArrayList<>();

  @Option(
      names = "--depth-camera",
      paramLabel = "FILE",
      description = "The depth camera's file, whatever its name says.")
  @Nullable Path depthCamera;

  @Option(
      names = "--color-camera",
      paramLabel = "FILE",
      description = "The colour camera's file, whatever its name says.")
  @Nullable Path colorCamera;

  @Option(
      names = "--color-size",
      paramLabel = "WxH",
      description = "The size at which the colour camera was calibrated, if no file says.")
  @Nullable Size colorSize;

  @Option(
      names = "--color-resolution",
      paramLabel = "NAME",
      description = "Azure Kinect: 720p, 1080p, 1440p, 1536p, 2160p or 3072p.")
  @Nullable String colorResolution;

  @Option(
      names = "--depth-mode",
      paramLabel = "NAME",
      description = "Azure Kinect: ${COMPLETION-CANDIDATES}. Default: that of the frames' size.")
  @Nullable DepthMode depthMode;

  @Option(
      names = "--depth-shift",
      paramLabel = "METRES",
      description = "Added to each measured depth. Default: the calibration's, or 0.")
  @Nullable Double depthShift;

  /** Asks for the size of the frames only where a file has several depth modes. */
  Calibration read(Supplier<FrameSize> frameSize) {
    return read(UsageException.checking(this::reader), frameSize);
  }

  private Calibration read(CalibrationReader reader, Supplier<FrameSize> frameSize) {
    try {
      return shifted(reader.read(paths.toArray(Path[]::new)));
    } catch (MissingChoiceException open) {
      return switch (open.choice()) {
        case DEPTH_SIZE -> read(reader.depthSize(frameSize.get()), frameSize);
        case COLOR_SIZE -> throw new UsageException(open.getMessage() + " (--color-size)");
        case CAMERA ->
            throw new UsageException(open.getMessage() + " (--depth-camera, --color-camera)");
      };
    }
  }

  private Calibration shifted(Calibration calibration) {
    Double metres = depthShift;
    return metres == null
        ? calibration
        : UsageException.checking(() -> calibration.withDepthShift(metres));
  }

  private CalibrationReader reader() {
    CalibrationReader reader = Calibration.reader();
    if (depthCamera != null) {
      reader.depthCamera(depthCamera);
    }
    if (colorCamera != null) {
      reader.colorCamera(colorCamera);
    }
    if (depthMode != null) {
      reader.depthSize(depthMode.size());
    }
    if (colorSize != null && colorResolution != null) {
      throw new UsageException("choose one of --color-size and --color-resolution");
    }
    if (colorSize != null) {
      reader.colorSize(new FrameSize(colorSize.width(), colorSize.height()));
    }
    return colorResolution == null ? reader : reader.colorSize(sizeNamed(colorResolution));
  }

  private static FrameSize sizeNamed(String resolution) {
    List<FrameSize> sizes =
        Arrays.stream(ColorResolution.values()).map(ColorResolution::size).toList();
    List<String> names = sizes.stream().map(size -> size.height() + "p").toList();
    int index = names.indexOf(resolution.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new UsageException(
          "--color-resolution is one of " + String.join(", ", names) + ", not " + resolution);
    }
    return sizes.get(index);
  }
}
