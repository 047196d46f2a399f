package org.oclvision.pose;

import static org.oclvision.pose.PoseOptions.AUTO;
import static org.oclvision.pose.PoseOptions.MAX_SCALES;
import static org.oclvision.pose.PoseOptions.MAX_SIDE;
import static org.oclvision.pose.PoseOptions.SIDE_STEP;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import org.oclvision.internal.Pixels;

/** How an image is fitted into the network's input at each scale, the largest first. */
record Framing(int imageWidth, int imageHeight, List<Input> inputs) {
  /** The input's pixels along a side of one cell of the output. */
  static final int STRIDE = 8;

  private static final double WIDESCREEN = 16.0 / 9;

  /** The size of one input. */
  record Input(int width, int height) {
    int columns() {
      return width / STRIDE;
    }

    int rows() {
      return height / STRIDE;
    }

    int cells() {
      return columns() * rows();
    }

    @Override
    public String toString() {
      return width + "x" + height;
    }
  }

  Framing {
    if (imageWidth < 1 || imageHeight < 1) {
      throw new IllegalArgumentException(
          "an image of " + imageWidth + "x" + imageHeight + " has no pixels");
    }
    if (inputs.isEmpty() || inputs.size() > MAX_SCALES) {
      throw new IllegalArgumentException(
          "there can be 1 to " + MAX_SCALES + " scales, not " + inputs.size());
    }
    for (Input input : inputs) {
      if (input.width > inputs.get(0).width || input.height > inputs.get(0).height) {
        throw new IllegalArgumentException(
            "the largest scale must come first, unlike in " + inputs);
      }
      if (Math.max(input.width, input.height) > MAX_SIDE) {
        throw new IllegalArgumentException(
            "an image of %sx%s at a net resolution of %s is past the limit of %s a side"
                .formatted(imageWidth, imageHeight, input, MAX_SIDE));
      }
    }
  }

  static Framing of(int imageWidth, int imageHeight, PoseOptions options) {
    double limit = options.aspectLimit() > 0 ? options.aspectLimit() : Double.POSITIVE_INFINITY;
    double aspect = (double) imageWidth / imageHeight;
    double width = options.netWidth();
    double height = options.netHeight();
    if (options.netWidth() == AUTO) {
      width = nearestSide(height * Math.min(aspect, limit * WIDESCREEN));
    } else if (options.netHeight() == AUTO) {
      height = nearestSide(width * Math.min(1 / aspect, limit / WIDESCREEN));
    }
    List<Input> inputs = new ArrayList<>();
    for (int scale = 0; scale < options.scales(); scale++) {
      double factor = 1 - scale * options.scaleGap();
      inputs.add(new Input(sideWithin(width * factor), sideWithin(height * factor)));
    }
    return new Framing(imageWidth, imageHeight, inputs);
  }

  /** Of the full-size maps, like {@link #height}. */
  int width() {
    return inputs.get(0).width;
  }

  int height() {
    return inputs.get(0).height;
  }

  /** An input's pixels for each of the image's. */
  double zoom(int scale) {
    Input input = inputs.get(scale);
    return Math.min(
        (input.width - 1.0) / Math.max(1, imageWidth - 1),
        (input.height - 1.0) / Math.max(1, imageHeight - 1));
  }

  /** The image's pixels for each of the maps'. OpenPose takes it from the rounded, zoomed size. */
  double pixelSize() {
    double size = Math.min(pixelSizeAlong(imageWidth), pixelSizeAlong(imageHeight));
    return Double.isFinite(size) ? size : 1 / zoom(0);
  }

  /** Where a scale's output starts, when all lie in one buffer; or their end. */
  int firstCell(int scale, BodyLayout layout) {
    long cells = 0;
    for (int earlier = 0; earlier < scale; earlier++) {
      cells += (long) inputs.get(earlier).cells() * layout.channels();
    }
    if (cells * Float.BYTES > Pixels.MAX_BYTES) {
      throw new IllegalArgumentException(
          "the maps of " + inputs + " are past the limit of " + Pixels.MAX_BYTES + " bytes");
    }
    return (int) cells;
  }

  /** The struct Maps of kernels/pose/maps.h. */
  int[] toWords(BodyLayout layout) {
    IntBuffer words = IntBuffer.allocate(2 + 4 * MAX_SCALES).put(width()).put(height());
    for (int scale = 0; scale < inputs.size(); scale++) {
      double halfStep = zoom(scale) / zoom(0) / STRIDE / 2;
      Input input = inputs.get(scale);
      words.put(firstCell(scale, layout)).put(input.columns()).put(input.rows());
      words.put((int) Math.round(Math.scalb(halfStep, 32)));
    }
    return words.array();
  }

  /** A side of one pixel, before or after zooming, says nothing. */
  private double pixelSizeAlong(int side) {
    long zoomed = Math.round(zoom(0) * side);
    return side > 1 && zoomed > 1 ? (side - 1.0) / (zoomed - 1) : Double.POSITIVE_INFINITY;
  }

  private static double nearestSide(double side) {
    return SIDE_STEP * Math.floor(side / SIDE_STEP + 0.5);
  }

  private static int sideWithin(double side) {
    return Math.max(SIDE_STEP, (int) (side + 0.5) / SIDE_STEP * SIDE_STEP);
  }
}
