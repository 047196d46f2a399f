package org.oclvision.tensor;

import java.util.Arrays;
import org.oclvision.ChannelOrder;
import org.oclvision.PixelFormat;

/**
 * How an image becomes a tensor: each channel is {@code (sample - mean) * scale}, with samples on
 * their own scale (0 to 255 for 8 bits). Immutable.
 */
public final class Normalization {
  private static final int LANES = 4;

  private final ChannelOrder order;
  private final float[] means;
  private final float[] scales;

  private Normalization(ChannelOrder order, float[] means, float[] scales) {
    this.order = order;
    this.means = means;
    this.scales = scales;
  }

  /**
   * Gives the tensor these channels, whatever their order in the image, with means of zero and
   * scales of one. A grey image gives the same value to red, green and blue.
   */
  public static Normalization to(ChannelOrder order) {
    if (order.count() != (order.isGray() ? 1 : 3) + (order.alpha() < 0 ? 0 : 1)) {
      throw new IllegalArgumentException("a tensor has no unused channel, as " + order + " does");
    }
    return new Normalization(order, new float[LANES], new float[] {1, 1, 1, 1});
  }

  /** One value for all channels, or one for each in the tensor's order. */
  public Normalization mean(float... values) {
    return new Normalization(order, perChannel(values), scales);
  }

  /** One value for all channels, or one for each in the tensor's order. */
  public Normalization scale(float... values) {
    return new Normalization(order, means, perChannel(values));
  }

  public ChannelOrder order() {
    return order;
  }

  /** The struct of kernels/tensor/arithmetic.h, for images of this format. */
  int[] toWords(PixelFormat format) {
    ChannelOrder stored = format.order();
    if ((order.isGray() && !stored.isGray()) || (order.alpha() >= 0 && stored.alpha() < 0)) {
      throw new IllegalArgumentException(
          "a " + stored + " image does not have the channels of " + order);
    }
    int[] words =
        Arrays.copyOf(
            new int[] {format.sampleType().bytes(), format.bytesPerPixel(), order.count()},
            3 + 3 * LANES);
    int positions = 3;
    words[positions + order.red()] = stored.red();
    words[positions + order.green()] = stored.green();
    words[positions + order.blue()] = stored.blue();
    if (order.alpha() >= 0) {
      words[positions + order.alpha()] = stored.alpha();
    }
    for (int lane = 0; lane < LANES; lane++) {
      words[positions + LANES + lane] = Float.floatToIntBits(means[lane]);
      words[positions + 2 * LANES + lane] = Float.floatToIntBits(scales[lane]);
    }
    return words;
  }

  private float[] perChannel(float[] values) {
    if (values.length != 1 && values.length != order.count()) {
      throw new IllegalArgumentException(
          order + " takes 1 or " + order.count() + " values, not " + values.length);
    }
    float[] lanes = new float[LANES];
    for (int lane = 0; lane < order.count(); lane++) {
      lanes[lane] = values[lane % values.length];
      if (!Float.isFinite(lanes[lane])) {
        throw new IllegalArgumentException(
            "means and scales must be finite, unlike " + lanes[lane]);
      }
    }
    return lanes;
  }
}
