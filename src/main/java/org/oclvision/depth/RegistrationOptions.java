package org.oclvision.depth;

import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** How to register. Immutable. */
public final class RegistrationOptions {
  static final double MAX_EDGE_LIMIT = 0.25;

  private final @Nullable FrameSize outputSize;
  private final ColorGeometry geometry;
  private final double edgeLimit;
  private final OptionalDouble depthUnit;
  private final double nearest;
  private final double farthest;

  private RegistrationOptions(Builder values) {
    outputSize = values.outputSize;
    geometry = values.geometry;
    edgeLimit = values.edgeLimit;
    depthUnit = values.depthUnit;
    nearest = values.nearest;
    farthest = values.farthest;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** A builder that starts with these options. */
  public Builder toBuilder() {
    Builder copy = builder().geometry(geometry).edgeLimit(edgeLimit).range(nearest, farthest);
    copy.outputSize = outputSize;
    copy.depthUnit = depthUnit;
    return copy;
  }

  /** Empty for the colour camera's size. */
  public Optional<FrameSize> outputSize() {
    return Optional.ofNullable(outputSize);
  }

  public ColorGeometry geometry() {
    return geometry;
  }

  public double edgeLimit() {
    return edgeLimit;
  }

  /** Empty for the calibration's. */
  public OptionalDouble depthUnit() {
    return depthUnit;
  }

  public double nearest() {
    return nearest;
  }

  public double farthest() {
    return farthest;
  }

  /** Starts with the defaults. Not thread-safe. */
  public static final class Builder {
    private @Nullable FrameSize outputSize;
    private ColorGeometry geometry = ColorGeometry.RAW;
    private double edgeLimit = 0.01;
    private OptionalDouble depthUnit = OptionalDouble.empty();
    private double nearest;
    private double farthest = Double.POSITIVE_INFINITY;

    private Builder() {}

    /** Registers into the colour image as if it were resized to this. */
    public Builder outputSize(FrameSize size) {
      outputSize = Objects.requireNonNull(size, "size");
      return this;
    }

    public Builder geometry(ColorGeometry geometry) {
      this.geometry = Objects.requireNonNull(geometry, "geometry");
      return this;
    }

    /**
     * Neighbouring depths are blended only if they are within this fraction of their mean; 0.01 by
     * default, and at most 0.25. Raise it for noisy or coarse sensors.
     */
    public Builder edgeLimit(double fraction) {
      edgeLimit = fraction;
      return this;
    }

    /**
     * How many metres one step of 16-bit depth is, in place of the calibration's figure. Floats are
     * always metres.
     */
    public Builder depthUnit(double metres) {
      depthUnit = OptionalDouble.of(metres);
      return this;
    }

    /** Drops what the depth camera measures outside these metres, which both count as inside. */
    public Builder range(double nearest, double farthest) {
      this.nearest = nearest;
      this.farthest = farthest;
      return this;
    }

    /** Checks the values. */
    public RegistrationOptions build() {
      if (!(edgeLimit >= 1e-6 && edgeLimit <= MAX_EDGE_LIMIT)) {
        throw new IllegalArgumentException(
            "the edge limit is a fraction from 0.000001 to %s, not %s"
                .formatted(MAX_EDGE_LIMIT, edgeLimit));
      }
      depthUnit.ifPresent(Calibration::requireDepthUnit);
      if (!(nearest >= 0 && nearest <= farthest)) {
        throw new IllegalArgumentException(
            "the range must rise from 0 or more, not from %s to %s".formatted(nearest, farthest));
      }
      return new RegistrationOptions(this);
    }
  }
}
