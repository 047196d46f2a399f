package org.oclvision.cli.register;

import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.cli.pictures.DepthPicture;
import org.oclvision.depth.Calibration;
import org.oclvision.depth.DepthRegistration;
import org.oclvision.depth.FrameSize;
import org.oclvision.depth.PointCloud;
import org.oclvision.depth.RegistrationOptions;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;

/** Takes one frame after another from its files to its results. */
final class Registrar implements AutoCloseable {
  record Result(Path file, HostImage registered) {}

  private final Calibration calibration;
  private final DepthRegistration registration;
  private final @Nullable Warper undistorter;
  private final int emptyLabel;

  Registrar(
      Accelerator accelerator,
      Calibration calibration,
      RegistrationOptions options,
      boolean undistortsColor,
      int emptyLabel) {
    this.calibration = calibration;
    this.emptyLabel = emptyLabel;
    registration = DepthRegistration.create(accelerator, calibration, options);
    undistorter = undistortsColor ? Warper.create(accelerator) : null;
  }

  static HostImage readDepth(Path file) {
    HostImage depth = ImageFiles.read(file);
    PixelFormat format = depth.format();
    if (!format.equals(PixelFormat.GRAY16) && !format.equals(PixelFormat.GRAY_FLOAT)) {
      throw new BadFileException(
          file, "depth has one channel of 16 bits or of floats, and this image is " + format);
    }
    return depth;
  }

  /** Writes nothing unless all of the frame's inputs are sound. */
  Result run(Path frame, FrameFiles files) {
    HostImage depth = readDepth(frame);
    HostImage color = files.colorOf(frame).map(this::readColor).orElse(null);
    HostImage labels = files.labelsOf(frame).map(ImageFiles::read).orElse(null);

    HostImage registered = outputLike(depth);
    HostImage carried = labels == null ? null : outputLike(labels);
    if (labels == null || carried == null) {
      registration.register(depth, registered);
    } else {
      registration.registerWithLabels(depth, labels, emptyLabel, registered, carried);
    }

    Map<Product, Path> results = files.claimResults(frame, depth.format());
    results.forEach(
        (product, file) -> {
          switch (product) {
            case DEPTH -> ImageFiles.write(file, registered);
            case PREVIEW -> ImageFiles.write(file, DepthPicture.draw(registered, color));
            case CLOUD -> cloudOf(registered, color).writePly(file);
            case COLOR_TO_DEPTH ->
                ImageFiles.write(
                    file, registration.colorToDepth(depth, Objects.requireNonNull(color)));
            case LABELS -> ImageFiles.write(file, Objects.requireNonNull(carried));
          }
        });
    return new Result(Objects.requireNonNull(results.get(Product.DEPTH)), registered);
  }

  @Override
  public void close() {
    registration.close();
    if (undistorter != null) {
      undistorter.close();
    }
  }

  private HostImage outputLike(HostImage input) {
    FrameSize size = registration.outputSize();
    return HostImage.allocate(size.width(), size.height(), input.format());
  }

  private PointCloud cloudOf(HostImage registered, @Nullable HostImage color) {
    return color == null
        ? registration.pointCloud(registered)
        : registration.pointCloud(registered, color);
  }

  /** In the output's geometry. */
  private HostImage readColor(Path file) {
    HostImage color = ImageFiles.read8Bit(file);
    FrameSize calibrated = calibration.colorSize();
    if (!hasSize(color, calibrated) && !hasSize(color, registration.outputSize())) {
      throw new BadFileException(
          file,
          "it is %sx%s, but the colour camera was calibrated at %s"
              .formatted(color.width(), color.height(), calibrated));
    }
    if (undistorter == null) {
      return color;
    }
    Lens lens =
        calibration
            .colorLens()
            .scaled(
                (double) color.width() / calibrated.width(),
                (double) color.height() / calibrated.height());
    return undistorter.apply(Warp.undistort(lens), color);
  }

  private static boolean hasSize(HostImage image, FrameSize size) {
    return image.width() == size.width() && image.height() == size.height();
  }
}
