package org.oclvision.benchmarks;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a report says: the cells, worst first, and how their costs grow. */
record Ranking(List<Row> cells, List<Growth> growth) {
  /** What ten times the load may cost. */
  static final double LIMIT = 12;

  /** Between closer loads, noise would swamp the slope. */
  private static final int LEAST_STEP = 3;

  /** {@code ratio} is our time over the best rival's, so above 1 we lose. */
  record Row(
      String cell,
      double ms,
      @Nullable Rival best,
      @Nullable Double ratio,
      Map<Rival, Double> rivalsMs) {}

  /** What ten times the load would cost, at the slope between two cells of a series. */
  record Growth(String series, String from, String to, double time, @Nullable Double memory) {
    double worst() {
      return Math.max(time, requireNonNullElse(memory, 0.0));
    }
  }

  static Ranking of(List<Cell> cells, Report report) {
    List<Cell> timed = cells.stream().filter(cell -> report.ms(cell.name()).isPresent()).toList();
    return new Ranking(
        timed.stream()
            .map(cell -> rowOf(cell, report))
            .sorted(Comparator.comparingDouble(row -> -requireNonNullElse(row.ratio, 0.0)))
            .toList(),
        timed.stream()
            .flatMap(cell -> smaller(cell, timed).map(from -> growth(from, cell, report)).stream())
            .sorted(Comparator.comparingDouble(growth -> -growth.worst()))
            .toList());
  }

  private static Row rowOf(Cell cell, Report report) {
    double ms = report.ms(cell.name()).orElseThrow();
    Map<Rival, Double> rivals = new EnumMap<>(Rival.class);
    cell.rivals()
        .forEach(rival -> report.ms(cell.nameOf(rival)).ifPresent(it -> rivals.put(rival, it)));
    return rivals.entrySet().stream()
        .filter(rival -> rival.getKey() != Rival.CUDNN_TF32)
        .min(Map.Entry.comparingByValue())
        .map(best -> new Row(cell.name(), ms, best.getKey(), ms / best.getValue(), rivals))
        .orElse(new Row(cell.name(), ms, null, null, rivals));
  }

  private static Optional<Cell> smaller(Cell cell, List<Cell> all) {
    return all.stream()
        .filter(other -> other.series().equals(cell.series()))
        .filter(other -> LEAST_STEP * other.load().amount() <= cell.load().amount())
        .max(Comparator.comparingLong(other -> other.load().amount()));
  }

  private static Growth growth(Cell from, Cell to, Report report) {
    double decades = Math.log10((double) to.load().amount() / from.load().amount());
    Function<Function<Figure, @Nullable Number>, Optional<Double>> tenfold =
        part ->
            report
                .figure(from.name())
                .map(part)
                .flatMap(
                    less ->
                        report
                            .figure(to.name())
                            .map(part)
                            .map(
                                more ->
                                    Math.pow(
                                        more.doubleValue() / less.doubleValue(), 1 / decades)));
    return new Growth(
        to.series(),
        from.load().label(),
        to.load().label(),
        tenfold.apply(Figure::ms).orElseThrow(),
        tenfold.apply(Figure::deviceBytes).orElse(null));
  }
}
