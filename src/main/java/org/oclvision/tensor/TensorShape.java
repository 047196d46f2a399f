package org.oclvision.tensor;

import org.oclvision.internal.Pixels;

/** The size of a tensor, whatever order its values lie in. It has 1 to 500,000,000 of them. */
public record TensorShape(int batch, int channels, int height, int width) {
  private static final int MAX_VALUES = Pixels.MAX_BYTES / Float.BYTES;

  /** Checks the limits. */
  public TensorShape {
    if (batch < 1
        || channels < 1
        || height < 1
        || width < 1
        || (double) batch * channels * height * width > MAX_VALUES) {
      throw new IllegalArgumentException(
          "a tensor has 1 to "
              + MAX_VALUES
              + " values, unlike one of "
              + describe(batch, channels, height, width));
    }
  }

  public static TensorShape nchw(int batch, int channels, int height, int width) {
    return new TensorShape(batch, channels, height, width);
  }

  public static TensorShape nhwc(int batch, int height, int width, int channels) {
    return new TensorShape(batch, channels, height, width);
  }

  /** The number of values. */
  public int size() {
    return batch * itemSize();
  }

  int itemSize() {
    return channels * planeSize();
  }

  int planeSize() {
    return height * width;
  }

  /** As kernels/common/tensor.h has it. */
  int[] toWords() {
    return new int[] {batch, channels, height, width};
  }

  @Override
  public String toString() {
    return describe(batch, channels, height, width);
  }

  private static String describe(int batch, int channels, int height, int width) {
    return "N=" + batch + " C=" + channels + " H=" + height + " W=" + width;
  }
}
