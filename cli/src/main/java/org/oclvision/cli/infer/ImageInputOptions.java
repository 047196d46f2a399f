package org.oclvision.cli.infer;

import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_BGR2GRAY;
import static org.bytedeco.opencv.global.opencv_imgproc.cvtColor;
import static org.bytedeco.opencv.global.opencv_imgproc.resize;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.bytedeco.opencv.opencv_core.Mat;
import org.jspecify.annotations.Nullable;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;
import org.oclvision.cli.support.Size;
import org.oclvision.cli.support.UsageException;
import org.oclvision.net.caffe.WeightsFile;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Strides;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.opencv.Mats;
import picocli.CommandLine.Option;

/** How {@code infer} makes an image into an input: {@code (sample - mean) * scale}. */
final class ImageInputOptions {
  /** Networks that take any size often declare one this small. */
  private static final int PLACEHOLDER = 16;

  private static final String NUMBER = "\\s*[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?\\s*";
  private static final String FRACTION = NUMBER + "(/" + NUMBER + ")?";
  private static final String NUMBERS = FRACTION + "(," + FRACTION + ")*";

  enum Channels {
    BGR,
    RGB,
    GRAY
  }

  @Option(
      names = "--size",
      paramLabel = "WxH",
      description = "Stretches images to this. Default: the model's size, or else the image's.")
  @Nullable Size size;

  @Option(
      names = "--mean",
      paramLabel = "V[,V,V]|FILE",
      description = "Subtracted from samples of 0 to 255: numbers, or a .binaryproto. Default: 0.")
  @Nullable String mean;

  @Option(
      names = "--scale",
      paramLabel = "V[,V,V]",
      description = "Multiplies the samples after that, as in 1/255. Default: 1.")
  @Nullable String scale;

  @Option(
      names = "--channels",
      paramLabel = "ORDER",
      description = "bgr, rgb or gray. Default: gray for one channel, bgr for Caffe, rgb for ONNX.")
  @Nullable Channels channels;

  boolean areGiven() {
    return size != null || mean != null || scale != null || channels != null;
  }

  Optional<Path> meanFile() {
    return Optional.ofNullable(mean).filter(text -> !text.matches(NUMBERS)).map(Path::of);
  }

  /** A batch of one, for an input that the model declares with this shape. */
  Constant read(Path file, List<Integer> declared, boolean forCaffe) {
    if (declared.size() != 4 || !List.of(1, 3, -1).contains(declared.get(1))) {
      throw new BadFileException(
          file, "the model's input is " + declared + ", which is no NCHW image; give a .npy file");
    }
    Channels natural =
        declared.get(1) == 1 ? Channels.GRAY : forCaffe ? Channels.BGR : Channels.RGB;
    Channels order = channels != null ? channels : natural;
    HostImage original = ImageFiles.read8Bit(file);
    Shape shape = shapeFor(original, declared, order);
    Constant means = means(shape);
    Constant scales = perChannel("--scale", scale == null ? "1" : scale, shape);
    try (Mat mat = Mats.copyOf(original);
        org.bytedeco.opencv.opencv_core.Size target =
            new org.bytedeco.opencv.opencv_core.Size(shape.size(3), shape.size(2))) {
      if (order == Channels.GRAY && mat.channels() == 3) {
        cvtColor(mat, mat, COLOR_BGR2GRAY);
      }
      resize(mat, mat, target);
      byte[] samples = Mats.view(mat).toByteArray();
      int stored = mat.channels();
      int plane = shape.count(2, 4);
      return Constant.generate(
          shape,
          i -> {
            int channel = i / plane;
            int source = (order == Channels.RGB ? 2 - channel : channel) % stored;
            float subtracted =
                means.count() == shape.count() ? means.get(i) : means.forChannel(channel);
            return (Byte.toUnsignedInt(samples[i % plane * stored + source]) - subtracted)
                * scales.forChannel(channel);
          });
    }
  }

  private Shape shapeFor(HostImage image, List<Integer> declared, Channels order) {
    int height = declared.get(2);
    int width = declared.get(3);
    boolean fixed = Math.min(width, height) > 0 && Math.max(width, height) > PLACEHOLDER;
    Size chosen =
        size != null
            ? size
            : fixed ? new Size(width, height) : new Size(image.width(), image.height());
    try {
      LayerException.require(chosen.width() > 0 && chosen.height() > 0, "it must be positive");
      return Shape.of(1, order == Channels.GRAY ? 1 : 3, chosen.height(), chosen.width());
    } catch (LayerException e) {
      throw new UsageException("--size " + chosen + ": " + e.problem());
    }
  }

  /** A larger mean image is cropped about its centre, as Caffe does at test time. */
  private Constant means(Shape input) {
    Optional<Path> file = meanFile();
    if (file.isEmpty()) {
      return perChannel("--mean", mean == null ? "0" : mean, input);
    }
    Constant image = WeightsFile.readBlob(file.get());
    Shape shape = image.shape().raised(Math.max(4, image.shape().rank()));
    if (shape.rank() != 4
        || !shape.range(0, 2).equals(input.range(0, 2))
        || shape.size(2) < input.size(2)
        || shape.size(3) < input.size(3)) {
      throw new BadFileException(
          file.get(), "a mean of " + shape + " does not cover an input of " + input);
    }
    Strides crop = Strides.dense(shape, 0);
    for (int axis = 2; axis < 4; axis++) {
      crop = crop.slice(axis, (shape.size(axis) - input.size(axis)) / 2, input.size(axis), 1);
    }
    return image.take(input, crop::locate);
  }

  private static Constant perChannel(String option, String text, Shape input) {
    double[] values =
        text.matches(NUMBERS)
            ? Arrays.stream(text.split(",")).mapToDouble(ImageInputOptions::fraction).toArray()
            : new double[0];
    if ((values.length != 1 && values.length != input.size(1))
        || !Arrays.stream(values).allMatch(Double::isFinite)) {
      throw new UsageException(
          option
              + " takes one number, or one for each of "
              + input.size(1)
              + " channels, not "
              + text);
    }
    return Constant.generate(Shape.of(values.length), i -> values[i]);
  }

  private static double fraction(String text) {
    return Arrays.stream(text.split("/"))
        .mapToDouble(Double::parseDouble)
        .reduce((a, b) -> a / b)
        .orElseThrow();
  }
}
