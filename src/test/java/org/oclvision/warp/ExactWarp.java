package org.oclvision.warp;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.geom.Point2D;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;

/** A warp evaluated in doubles, straight from its definition. */
record ExactWarp(HostImage source, Positions positions, Interpolation filter, Border border) {
  /** The first channel of every constant border in these tests. Each further one has one more. */
  static final double FILL = 77;

  static Border constantFor(PixelFormat format) {
    return Border.constant(
        IntStream.range(0, format.channels()).mapToDouble(c -> FILL + c).toArray());
  }

  interface Positions {
    double[] sourceOf(int x, int y);
  }

  /** For a matrix that maps the destination to the source. */
  static Positions through(double... m) {
    return (x, y) -> {
      double w = m.length == 6 ? 1 : m[6] * x + m[7] * y + m[8];
      return new double[] {(m[0] * x + m[1] * y + m[2]) / w, (m[3] * x + m[4] * y + m[5]) / w};
    };
  }

  static Positions through(Lens real, Lens ideal) {
    return (x, y) -> {
      double rayX = (x - ideal.cx()) / ideal.fx();
      double rayY = (y - ideal.cy()) / ideal.fy();
      Point2D at = real.project(rayX, rayY);
      boolean folded = Math.hypot(rayX, rayY) > real.foldRadius();
      return new double[] {folded ? -10 : at.getX(), at.getY()};
    };
  }

  /** Of the pixels under one pixel of a resize that shrinks by these factors. */
  static double mean(HostImage image, int x, int y, int c, double across, double down) {
    double sum = 0;
    for (int row = (int) (y * down); row < Math.min(image.height(), (y + 1) * down); row++) {
      double height = Math.min(row + 1, (y + 1) * down) - Math.max(row, y * down);
      for (int at = (int) (x * across); at < Math.min(image.width(), (x + 1) * across); at++) {
        double width = Math.min(at + 1, (x + 1) * across) - Math.max(at, x * across);
        sum += width * height * image.sample(at, row, c);
      }
    }
    return sum / across / down;
  }

  /** {@code before} is what the destination held, for the transparent border. */
  void assertMatches(HostImage result, HostImage before, String what) {
    String description = what + ", " + filter + ", " + border + ", " + source + " to " + result;
    DoubleStream errors = errors(result, before);
    if (filter == Interpolation.NEAREST) {
      assertThat(errors.filter(error -> error != 0).count())
          .as(description)
          .isLessThanOrEqualTo(result.width() * result.height() / 500);
    } else {
      boolean floats = source.format().sampleType() == SampleType.FLOAT32;
      assertThat(errors.max().orElseThrow()).as(description).isLessThan(floats ? 1e-5 * FILL : 1);
    }
  }

  /** Each pixel's, in its worst channel. */
  DoubleStream errors(HostImage result, HostImage before) {
    return IntStream.range(0, result.width() * result.height())
        .mapToDouble(i -> error(result, before, i % result.width(), i / result.width()));
  }

  private double error(HostImage result, HostImage before, int x, int y) {
    SampleType type = source.format().sampleType();
    double top = type == SampleType.UINT8 ? 255 : 65535;
    double[] at = positions.sourceOf(x, y);
    double error = 0;
    for (int c = 0; c < source.format().channels(); c++) {
      double value = isSkipped(at) ? before.sample(x, y, c) : sample(at[0], at[1], c);
      double expected = type == SampleType.FLOAT32 ? value : Math.max(0, Math.min(top, value));
      error = Math.max(error, Math.abs(result.sample(x, y, c) - expected));
    }
    return error;
  }

  private boolean isSkipped(double[] at) {
    double shift = filter == Interpolation.NEAREST ? 0.5 : 0;
    double x = Math.floor(at[0] + shift);
    double y = Math.floor(at[1] + shift);
    return border == Border.TRANSPARENT
        && !(x >= 0 && y >= 0 && x < source.width() && y < source.height());
  }

  private double sample(double x, double y, int channel) {
    if (filter == Interpolation.NEAREST) {
      return tap((long) Math.floor(x + 0.5), (long) Math.floor(y + 0.5), channel);
    }
    double sum = 0;
    for (long row = (long) Math.floor(y) - 1; row <= Math.floor(y) + 2; row++) {
      for (long column = (long) Math.floor(x) - 1; column <= Math.floor(x) + 2; column++) {
        sum += weight(column - x) * weight(row - y) * tap(column, row, channel);
      }
    }
    return sum;
  }

  private double weight(double offset) {
    double d = Math.abs(offset);
    if (filter == Interpolation.LINEAR) {
      return Math.max(0, 1 - d);
    }
    double a = -0.75;
    if (d <= 1) {
      return (a + 2) * d * d * d - (a + 3) * d * d + 1;
    }
    return d < 2 ? a * (d * d * d - 5 * d * d + 8 * d - 4) : 0;
  }

  private double tap(long x, long y, int channel) {
    int column = inside(x, source.width());
    int row = inside(y, source.height());
    return column < 0 || row < 0 ? FILL + channel : source.sample(column, row, channel);
  }

  private int inside(long index, int size) {
    if (index >= 0 && index < size) {
      return (int) index;
    }
    if (border == Border.REPLICATE || (size == 1 && border == Border.REFLECT_101)) {
      return index < 0 ? 0 : size - 1;
    }
    if (border == Border.WRAP) {
      return Math.floorMod(index, size);
    }
    if (border == Border.REFLECT) {
      int folded = Math.floorMod(index, 2 * size);
      return Math.min(folded, 2 * size - 1 - folded);
    }
    if (border == Border.REFLECT_101 || border == Border.TRANSPARENT) {
      int folded = Math.floorMod(index, Math.max(1, 2 * size - 2));
      return Math.min(folded, 2 * size - 2 - folded);
    }
    return -1;
  }
}
