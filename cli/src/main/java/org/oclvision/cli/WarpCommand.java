package org.oclvision.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.cli.support.Command;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.Futures;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Size;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.TimingsOption;
import org.oclvision.cli.support.UsageException;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.warp.Border;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "warp",
    description = "Rotates, resizes or transforms an image, keeping its depth and alpha.")
final class WarpCommand implements Command {
  enum BorderName {
    CONSTANT,
    REPLICATE,
    REFLECT,
    REFLECT101,
    WRAP
  }

  static final class Transformation {
    @Option(names = "--rotate", paramLabel = "DEGREES", description = "Anticlockwise.")
    @Nullable Double degrees;

    @Option(
        names = "--matrix",
        paramLabel = "a,b,c,d,e,f[,g,h,i]",
        hideParamSyntax = true,
        split = ",",
        description = "Maps the source to the result.")
    double @Nullable [] matrix;

    @Option(names = "--resize", paramLabel = "WxH", description = "Stretches to this size.")
    @Nullable Size resized;
  }

  @Parameters(paramLabel = "IMAGE")
  Path input = Path.of("");

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      required = true,
      description = "Its extension chooses the format.")
  Path output = Path.of("");

  @ArgGroup(multiplicity = "1")
  Transformation transformation = new Transformation();

  @Option(names = "--fit", description = "Grows the canvas to hold all of a rotated image.")
  boolean fit;

  @Option(names = "--size", paramLabel = "WxH", description = "The canvas. Default: the image's.")
  @Nullable Size size;

  @Option(
      names = "--interpolation",
      paramLabel = "NAME",
      description = "nearest, linear (the default), cubic, or area for --resize.")
  Interpolation interpolation = Interpolation.LINEAR;

  @Option(
      names = "--border",
      paramLabel = "NAME",
      description =
          "constant, replicate, reflect, reflect101 or wrap."
              + " Default: constant, but replicate for --resize.")
  @Nullable BorderName border;

  @Option(
      names = "--fill",
      paramLabel = "V[,V...]",
      hideParamSyntax = true,
      split = ",",
      description = "The constant border: one value, or blue, green, red and alpha. Default: 0.")
  double @Nullable [] fill;

  @Mixin TimingsOption timings = new TimingsOption();

  @Mixin DeviceOptions deviceOptions = new DeviceOptions();

  @Override
  public void run(Terminal terminal) {
    Warp warp = UsageException.checking(this::warp);
    new OutputFiles(List.of(input)).claim(output);
    // Starting the driver takes about as long as decoding a photo.
    CompletableFuture<HostImage> reading =
        CompletableFuture.supplyAsync(() -> ImageFiles.read(input));
    try (Accelerator accelerator = deviceOptions.open(terminal);
        Warper warper = Warper.create(accelerator)) {
      HostImage image = Futures.join(reading);
      ImageFiles.requireWritable(output, image.format());
      ImageFiles.write(
          output,
          timings.around(terminal, accelerator, input.toString(), () -> warper.apply(warp, image)));
    }
  }

  private Warp warp() {
    Warp warp = geometry().interpolation(interpolation);
    if (size != null) {
      warp = warp.size(size.width(), size.height());
    }
    return border == null && fill == null ? warp : warp.border(border());
  }

  private Warp geometry() {
    if (transformation.degrees != null) {
      return fit ? Warp.rotateToFit(transformation.degrees) : Warp.rotate(transformation.degrees);
    }
    if (fit) {
      throw new UsageException("--fit needs --rotate");
    }
    if (transformation.resized != null) {
      return Warp.resize(transformation.resized.width(), transformation.resized.height());
    }
    return Warp.matrix(Objects.requireNonNull(transformation.matrix));
  }

  private Border border() {
    BorderName name = border == null ? BorderName.CONSTANT : border;
    if (fill != null && name != BorderName.CONSTANT) {
      throw new UsageException("--fill needs the constant border");
    }
    return switch (name) {
      case CONSTANT -> fill == null ? Border.ZERO : Border.constant(fill);
      case REPLICATE -> Border.REPLICATE;
      case REFLECT -> Border.REFLECT;
      case REFLECT101 -> Border.REFLECT_101;
      case WRAP -> Border.WRAP;
    };
  }
}
