package org.oclvision.net.graph;

/** {@code x * scale + shift}. Each has one number for every channel, or one for all. */
public record Affine(Constant scale, Constant shift) {
  public static Affine of(double scale, double shift) {
    return new Affine(Constant.scalar(scale), Constant.scalar(shift));
  }

  /** Subtracts the mean and divides by the deviation. */
  public static Affine standardizing(Constant mean, Constant variance, double epsilon) {
    Constant scale = Constant.generate(mean.shape(), i -> 1 / Math.sqrt(variance.get(i) + epsilon));
    return new Affine(scale, Constant.generate(mean.shape(), i -> -mean.get(i) * scale.get(i)));
  }

  public int channels() {
    return Math.max(scale.count(), shift.count());
  }

  /** Both in one. */
  public Affine followedBy(Affine next) {
    Shape shape = Shape.of(Math.max(channels(), next.channels()));
    return new Affine(
        Constant.generate(shape, i -> scale.forChannel(i) * next.scale.forChannel(i)),
        Constant.generate(
            shape,
            i ->
                Math.fma(shift.forChannel(i), next.scale.forChannel(i), next.shift.forChannel(i))));
  }
}
