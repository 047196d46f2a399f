package org.oclvision.warp;

import java.io.Serializable;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Locale;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;

/** What lies outside the source. It applies to each tap, so edges blend into it. Immutable. */
public final class Border implements Serializable {
  private static final long serialVersionUID = 1;

  /** Zero in every channel. */
  public static final Border ZERO = constant(0);

  /** {@code aaa|abc} */
  public static final Border REPLICATE = new Border(Kind.REPLICATE);

  /** {@code cba|abc} */
  public static final Border REFLECT = new Border(Kind.REFLECT);

  /** {@code dcb|abc} */
  public static final Border REFLECT_101 = new Border(Kind.REFLECT_101);

  /** {@code xyz|abc} */
  public static final Border WRAP = new Border(Kind.WRAP);

  /**
   * Leaves the destination as it is where a position is outside the source. The taps of other
   * positions see {@link #REFLECT_101}.
   */
  public static final Border TRANSPARENT = new Border(Kind.TRANSPARENT);

  /** In the order of kernels/warp/border.h. */
  private enum Kind {
    CONSTANT,
    REPLICATE,
    REFLECT,
    REFLECT_101,
    WRAP,
    TRANSPARENT
  }

  private final Kind kind;
  private final double[] samples;

  private Border(Kind kind, double... samples) {
    this.kind = kind;
    this.samples = samples;
  }

  /**
   * One value for all channels, or one for each in the order in which they are stored. Values are
   * on the samples' own scale, such as 0 to 255, and must lie in its range.
   */
  public static Border constant(double... samples) {
    if (samples.length < 1 || samples.length > 4) {
      throw new IllegalArgumentException("a border takes 1 to 4 values, not " + samples.length);
    }
    return new Border(Kind.CONSTANT, samples.clone());
  }

  boolean replicates() {
    return kind == Kind.REPLICATE;
  }

  /** Writes the kernels' Border. */
  @SuppressWarnings("EnumOrdinal") // The kernels count the kinds in the same order.
  void put(IntBuffer words, PixelFormat format) {
    if (samples.length > 1 && samples.length != format.channels()) {
      throw new IllegalArgumentException("the border " + this + " does not fit " + format);
    }
    words.put(kind.ordinal());
    for (int channel = 0; channel < 4; channel++) {
      double sample = samples.length == 0 ? 0 : samples[Math.min(channel, samples.length - 1)];
      words.put(bitsOf(sample, format));
    }
  }

  private int bitsOf(double sample, PixelFormat format) {
    if (format.sampleType() == SampleType.FLOAT32) {
      return Float.floatToIntBits((float) sample);
    }
    double rounded = Math.rint(sample);
    if (!(rounded >= 0 && rounded < 1 << (Byte.SIZE * format.sampleType().bytes()))) {
      throw new IllegalArgumentException("the border " + this + " is out of range for " + format);
    }
    return (int) rounded;
  }

  /** This one is recognised by its identity. */
  private Object readResolve() {
    return kind == Kind.TRANSPARENT ? TRANSPARENT : this;
  }

  @Override
  public String toString() {
    String name = kind.name().toLowerCase(Locale.ROOT);
    return kind == Kind.CONSTANT ? name + " " + Arrays.toString(samples) : name;
  }
}
