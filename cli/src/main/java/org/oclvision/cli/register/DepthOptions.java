package org.oclvision.cli.register;

import org.jspecify.annotations.Nullable;
import org.oclvision.cli.support.Size;
import org.oclvision.depth.ColorGeometry;
import org.oclvision.depth.FrameSize;
import org.oclvision.depth.RegistrationOptions;
import picocli.CommandLine.Option;

/** The options that become {@link RegistrationOptions}. */
final class DepthOptions {
  private static final RegistrationOptions DEFAULTS = RegistrationOptions.builder().build();

  @Option(
      names = "--size",
      paramLabel = "WxH",
      description = "The output's size, which scales the intrinsics. Default: the colour camera's.")
  @Nullable Size size;

  @Option(
      names = "--undistorted",
      description = "Lines up with the undistorted colour frame, not the raw one.")
  boolean undistorted;

  @Option(
      names = "--color-is-undistorted",
      description = "As --undistorted, for --color images that are undistorted already.")
  boolean colorIsUndistorted;

  @Option(
      names = "--edge-limit",
      paramLabel = "F",
      description = "Blends depths within this fraction of their mean. Default: ${DEFAULT-VALUE}.")
  double edgeLimit = DEFAULTS.edgeLimit();

  @Option(
      names = "--depth-unit",
      paramLabel = "METRES",
      description = "One step of 16-bit depth. Default: the calibration's, or 0.001.")
  @Nullable Double depthUnit;

  @Option(names = "--near", paramLabel = "METRES", description = "Drops what is nearer.")
  double nearest = DEFAULTS.nearest();

  @Option(names = "--far", paramLabel = "METRES", description = "Drops what is farther.")
  double farthest = DEFAULTS.farthest();

  RegistrationOptions build() {
    RegistrationOptions.Builder builder =
        RegistrationOptions.builder().edgeLimit(edgeLimit).range(nearest, farthest);
    if (size != null) {
      builder.outputSize(new FrameSize(size.width(), size.height()));
    }
    if (undistorted || colorIsUndistorted) {
      builder.geometry(ColorGeometry.UNDISTORTED);
    }
    if (depthUnit != null) {
      builder.depthUnit(depthUnit);
    }
    return builder.build();
  }

  /** Whether colour frames must be undistorted to line up with the output. */
  boolean undistortsColor() {
    return undistorted && !colorIsUndistorted;
  }
}
