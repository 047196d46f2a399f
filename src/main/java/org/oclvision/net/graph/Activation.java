package org.oclvision.net.graph;

import org.jspecify.annotations.Nullable;

/**
 * A function that any kernel can apply to its results, as kernels/net/activation.h defines it.
 *
 * @param slopes of {@link Kind#PRELU}: one for each channel, or one for all
 */
public record Activation(Kind kind, float a, float b, @Nullable Constant slopes) {
  public static final Activation NONE = of(Kind.NONE);

  /** Kernels know each as ACTIVATION_ and its name. */
  public enum Kind {
    NONE,
    RELU,
    /** Leaky ReLU too. */
    PRELU,
    /** Tends to -a. */
    ELU,
    /** Between a and b. */
    CLIP,
    SIGMOID,
    TANH,
    /** a x + b, between 0 and 1. */
    HARD_SIGMOID,
    /** x times its hard sigmoid. */
    HARD_SWISH,
    /** x times its sigmoid. */
    SWISH
  }

  public static Activation of(Kind kind) {
    return of(kind, 0, 0);
  }

  public static Activation of(Kind kind, float a, float b) {
    return new Activation(kind, a, b, null);
  }

  public static Activation leaky(float slope) {
    return slope == 0 ? of(Kind.RELU) : prelu(Constant.scalar(slope));
  }

  public static Activation prelu(Constant slopes) {
    return new Activation(Kind.PRELU, 0, 0, slopes);
  }

  public boolean isNone() {
    return kind == Kind.NONE;
  }

  /** Zero for the kinds that have none. */
  public float slope(int channel) {
    return slopes == null ? 0 : slopes.forChannel(channel);
  }

  /** The kernels' struct. */
  @SuppressWarnings("EnumOrdinal") // The kernels get their numbers from the same place.
  public int[] toWords() {
    return new int[] {kind.ordinal(), Float.floatToRawIntBits(a), Float.floatToRawIntBits(b)};
  }
}
