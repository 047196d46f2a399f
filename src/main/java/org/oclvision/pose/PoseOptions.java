package org.oclvision.pose;

import java.io.Serializable;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** How people are looked for. The defaults are OpenPose's. Immutable. */
public final class PoseOptions implements Serializable {
  private static final long serialVersionUID = 1;

  /** For a side of the network's input that follows the image's aspect ratio. */
  public static final int AUTO = -1;

  static final int MAX_SCALES = 8;
  static final int MAX_SIDE = 16_384;
  static final int SIDE_STEP = 16;

  private static final PoseOptions DEFAULTS = builder().build();

  private final Builder values;

  private PoseOptions(Builder builder) {
    values = builder.copy();
  }

  /** An input 368 high and at most 656 wide, at one scale. */
  public static PoseOptions defaults() {
    return DEFAULTS;
  }

  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    return values.copy();
  }

  public int netWidth() {
    return values.netWidth;
  }

  public int netHeight() {
    return values.netHeight;
  }

  public double aspectLimit() {
    return values.aspectLimit;
  }

  public int scales() {
    return values.scales;
  }

  public double scaleGap() {
    return values.scaleGap;
  }

  public OptionalInt maxPeople() {
    return values.maxPeople == null ? OptionalInt.empty() : OptionalInt.of(values.maxPeople);
  }

  public boolean maximizePositives() {
    return values.maximizePositives;
  }

  /** Empty for the model's own. */
  public OptionalDouble peakThreshold() {
    Double given = values.peakThreshold;
    return given == null ? OptionalDouble.empty() : OptionalDouble.of(given);
  }

  public boolean heatmaps() {
    return values.heatmaps;
  }

  /** Not thread-safe. */
  public static final class Builder implements Serializable {
    private static final long serialVersionUID = 1;

    private int netWidth = AUTO;
    private int netHeight = 368;
    private double aspectLimit = 1;
    private int scales = 1;
    private double scaleGap = 0.25;
    private @Nullable Integer maxPeople;
    private boolean maximizePositives;
    private @Nullable Double peakThreshold;
    private boolean heatmaps;

    private Builder() {}

    /** Multiples of 16, of which one may be {@link #AUTO}. Larger finds smaller people. */
    public Builder netResolution(int width, int height) {
      netWidth = width;
      netHeight = height;
      return this;
    }

    /**
     * Holds an {@link #AUTO} side to this many times what a 16:9 image would get, which bounds time
     * and memory. Zero or less lifts the limit.
     */
    public Builder aspectLimit(double times) {
      aspectLimit = times;
      return this;
    }

    /** Averages the maps of 1 to 8 inputs, of 1, 1 - gap, 1 - 2 gap... times the resolution. */
    public Builder scales(int count, double gap) {
      scales = count;
      scaleGap = gap;
      return this;
    }

    /** Keeps those with the largest product of score and size. */
    public Builder maxPeople(int count) {
      maxPeople = count;
      return this;
    }

    /** Lowers the thresholds, which finds more people and more that are not. */
    public Builder maximizePositives(boolean wanted) {
      maximizePositives = wanted;
      return this;
    }

    /** What a heatmap's peak must exceed. */
    public Builder peakThreshold(double threshold) {
      peakThreshold = threshold;
      return this;
    }

    /** Puts the full-size maps into {@link PoseAnalysis}, which costs their download. */
    public Builder heatmaps(boolean wanted) {
      heatmaps = wanted;
      return this;
    }

    /** Throws {@link IllegalArgumentException} for a value out of range. */
    public PoseOptions build() {
      require(
          isSide(netWidth) && isSide(netHeight) && (netWidth != AUTO || netHeight != AUTO),
          "the net resolution takes multiples of 16 up to %s and at most one -1, not %sx%s"
              .formatted(MAX_SIDE, netWidth, netHeight));
      require(!Double.isNaN(aspectLimit), "the aspect limit must be a number");
      require(
          scales >= 1 && scales <= MAX_SCALES,
          "there can be 1 to " + MAX_SCALES + " scales, not " + scales);
      require(
          Double.isFinite(scaleGap)
              && (scales == 1 || (scaleGap > 0 && (scales - 1) * scaleGap < 1)),
          "%s scales need a gap above 0 and below 1/%s, not %s"
              .formatted(scales, Math.max(1, scales - 1), scaleGap));
      require(maxPeople == null || maxPeople >= 1, "the most people to keep must be at least 1");
      double threshold = peakThreshold == null ? 0 : peakThreshold;
      require(
          threshold >= 0 && threshold <= 1,
          "the peak threshold must be from 0 to 1, not " + threshold);
      return new PoseOptions(this);
    }

    private Builder copy() {
      Builder copy = new Builder().netResolution(netWidth, netHeight).aspectLimit(aspectLimit);
      copy.maxPeople = maxPeople;
      copy.peakThreshold = peakThreshold;
      return copy.scales(scales, scaleGap).maximizePositives(maximizePositives).heatmaps(heatmaps);
    }

    private static boolean isSide(int side) {
      return side == AUTO || (side > 0 && side <= MAX_SIDE && side % SIDE_STEP == 0);
    }

    private static void require(boolean condition, String problem) {
      if (!condition) {
        throw new IllegalArgumentException(problem);
      }
    }
  }
}
