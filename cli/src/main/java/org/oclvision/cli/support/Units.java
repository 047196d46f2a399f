package org.oclvision.cli.support;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Numbers for people to read, the same in every locale. */
public final class Units {
  private static final List<String> BYTE_UNITS = List.of("bytes", "KiB", "MiB", "GiB", "TiB");

  private Units() {}

  public static double toMillis(Duration time) {
    return time.toNanos() / 1e6;
  }

  /** Three significant digits, or the whole number if that has more. */
  public static String rounded(double value) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    return Math.abs(value) >= 100
        ? Long.toString(Math.round(value))
        : BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  /** Named figures on one line, as in "upload 0.14, blocks 0.5". */
  public static String list(Map<String, Double> figures) {
    return figures.entrySet().stream()
        .map(figure -> figure.getKey() + " " + rounded(figure.getValue()))
        .collect(Collectors.joining(", "));
  }

  /** In the largest binary unit that leaves at least 1. */
  public static String bytes(long count) {
    double value = (double) count;
    int unit = 0;
    for (; value >= 1024 && unit < BYTE_UNITS.size() - 1; unit++) {
      value /= 1024;
    }
    return rounded(value) + " " + BYTE_UNITS.get(unit);
  }
}
