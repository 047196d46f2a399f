package org.oclvision.cli.video;

/**
 * What a video says of itself.
 *
 * @param tick the unit of its timestamps, in seconds
 * @param rate its usual frames a second
 * @param frames how many it has, perhaps roughly; zero if that is unknown
 */
public record Clip(Ratio tick, Ratio rate, long frames) {
  /** An exact fraction. */
  public record Ratio(int numerator, int denominator) {
    boolean isPositive() {
      return numerator > 0 && denominator > 0;
    }

    double value() {
      return (double) numerator / denominator;
    }

    Ratio inverse() {
      return new Ratio(denominator, numerator);
    }
  }

  /**
   * How one frame is shown.
   *
   * @param start in ticks, like the duration
   * @param pixelShape a pixel's width over its height
   */
  public record Showing(long start, long duration, Ratio pixelShape) {}

  long ticksPerFrame() {
    return Math.max(1, Math.round(1 / (rate.value() * tick.value())));
  }
}
