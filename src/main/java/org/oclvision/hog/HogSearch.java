package org.oclvision.hog;

import java.io.Serializable;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** How a detector searches an image pyramid. The defaults are OpenCV's. Immutable. */
public final class HogSearch implements Serializable {
  private static final long serialVersionUID = 1;
  private static final HogSearch DEFAULTS = builder().build();

  private final Windows windows;
  private final double scale;
  private final @Nullable Integer levels;
  private final double threshold;
  private final Grouping grouping;

  private HogSearch(Builder builder) {
    windows = builder.windows;
    scale = builder.scale;
    levels = builder.levels;
    threshold = builder.threshold;
    grouping = builder.grouping;
  }

  /** The block stride, no padding, a scale of 1.05, a threshold of 0, and groups of 3 or more. */
  public static HogSearch defaults() {
    return DEFAULTS;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** A builder that starts from these values. */
  public Builder toBuilder() {
    Builder builder = new Builder().scale(scale).threshold(threshold).grouping(grouping);
    builder.windows = windows;
    builder.levels = levels;
    return builder;
  }

  /** The windows on each level. */
  public Windows windows() {
    return windows;
  }

  public double scale() {
    return scale;
  }

  /** The most levels to search; empty for the model's own number. */
  public OptionalInt levels() {
    return levels == null ? OptionalInt.empty() : OptionalInt.of(levels);
  }

  public double threshold() {
    return threshold;
  }

  public Grouping grouping() {
    return grouping;
  }

  static double checkedThreshold(double threshold) {
    if (Double.isNaN(threshold)) {
      throw new IllegalArgumentException("the threshold must be a number");
    }
    return threshold;
  }

  /** Not thread-safe. */
  public static final class Builder {
    private Windows windows = Windows.all();
    private double scale = 1.05;
    private @Nullable Integer levels;
    private double threshold;
    private Grouping grouping = Grouping.similarBoxes(2);

    private Builder() {}

    /** See {@link Windows#every}. */
    public Builder stride(int x, int y) {
      windows = windows.withStrideOf(Windows.every(x, y));
      return this;
    }

    /** Applies to each level. See {@link Windows#padded}. */
    public Builder padding(int x, int y) {
      windows = windows.padded(x, y);
      return this;
    }

    /** By how much each level is smaller than the one before. 1 searches the image alone. */
    public Builder scale(double factor) {
      if (!(factor >= 1) || Double.isInfinite(factor)) {
        throw new IllegalArgumentException("the scale must be 1 or more, not " + factor);
      }
      scale = factor;
      return this;
    }

    /** The most levels to search. The pyramid also ends where a window no longer fits. */
    public Builder levels(int most) {
      if (most < 1) {
        throw new IllegalArgumentException("levels must be 1 or more, not " + most);
      }
      levels = most;
      return this;
    }

    /** The lowest score that is a hit. */
    public Builder threshold(double score) {
      threshold = checkedThreshold(score);
      return this;
    }

    public Builder grouping(Grouping rule) {
      grouping = Objects.requireNonNull(rule, "grouping");
      return this;
    }

    public HogSearch build() {
      grouping.requireSuits(threshold);
      return new HogSearch(this);
    }
  }
}
