package org.oclvision.internal;

/** An image's rows, cut into bands that each fit a core's cache, for work on the host. */
public record Bands(int height, int rowsEach) {
  private static final int PIXELS_EACH = 1 << 15;

  /** What is done to one band. */
  public interface Work {
    void run(int band, int firstRow, int rows);
  }

  public static Bands of(int width, int height) {
    return new Bands(height, Integers.ceilDiv(PIXELS_EACH, width));
  }

  public int count() {
    return Integers.ceilDiv(height, rowsEach);
  }

  /** As {@link Parallel#forEach} does. */
  public void forEach(Work work) {
    Parallel.forEach(
        count(),
        band -> work.run(band, band * rowsEach, Math.min(rowsEach, height - band * rowsEach)));
  }
}
