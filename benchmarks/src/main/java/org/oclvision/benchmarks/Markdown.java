package org.oclvision.benchmarks;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.support.Units;

/** A report and its ranking, for people. */
final class Markdown {
  private final StringBuilder text = new StringBuilder();

  private Markdown() {}

  static String of(List<Cell> cells, Report report, Ranking ranking) {
    Markdown page = new Markdown();
    long rivalled = ranking.cells().stream().filter(row -> row.ratio() != null).count();
    long lost =
        ranking.cells().stream().filter(row -> row.ratio() != null && row.ratio() > 1).count();
    long steep = ranking.growth().stream().filter(growth -> growth.worst() > Ranking.LIMIT).count();
    page.text.append(
        "# Benchmarks\n\nDevice %s; %s processors.\n\n"
            .formatted(report.device(), report.processors()));
    page.text.append(
        "Timed: %s of %s cells. Slower than their best rival: %s of %s. Growing too fast: %s of %s steps.\n"
            .formatted(
                ranking.cells().size(),
                cells.size(),
                lost,
                rivalled,
                steep,
                ranking.growth().size()));
    page.section("Failed or wrong", "Cell", "Finding");
    for (Cell cell : cells) {
      report.figure(cell.name()).filter(Figure::isWrong).ifPresent(it -> page.row(cell.name(), it));
    }
    page.addCells(report, ranking);
    page.section("What ten times the load costs", "Series", "From", "To", "Time", "Device memory");
    for (Ranking.Growth it : ranking.growth()) {
      page.row(
          "`" + it.series() + "`",
          it.from(),
          it.to(),
          marked(it.time(), Ranking.LIMIT),
          marked(it.memory(), Ranking.LIMIT));
    }
    page.addGaps(cells, report);
    return page.text.toString();
  }

  private void addCells(Report report, Ranking ranking) {
    section(
        "Our time over the best rival's",
        "Ratio",
        "Cell",
        "ms",
        "Rivals, ms",
        "Device memory",
        "Check");
    for (Ranking.Row row : ranking.cells()) {
      Figure figure = report.figure(row.cell()).orElseThrow();
      String rivals =
          row.rivalsMs().entrySet().stream()
              .sorted(Map.Entry.comparingByValue())
              .map(rival -> rival.getKey() + " " + Units.rounded(rival.getValue()))
              .collect(joining(", "));
      row(
          marked(row.ratio(), 1),
          row.cell(),
          Units.rounded(row.ms()),
          rivals,
          figure.deviceBytes() == null ? "" : Units.bytes(figure.deviceBytes()),
          figure.check() == null ? "none" : figure.check().passed() ? "passed" : "**failed**");
    }
  }

  /** What did not run, and rivals whose results are not the reference's. */
  private void addGaps(List<Cell> cells, Report report) {
    Set<String> ours = cells.stream().map(Cell::name).collect(toSet());
    Map<String, List<String>> gaps = new TreeMap<>();
    report
        .figures()
        .forEach(
            (name, figure) -> {
              if (figure.absent() != null || (figure.isWrong() && !ours.contains(name))) {
                String who = name.substring(name.lastIndexOf('/') + 1);
                gaps.computeIfAbsent(who + ": " + figure, why -> new ArrayList<>()).add(name);
              }
            });
    section("Absent, and rivals that failed or differ", "Finding", "Times", "First");
    gaps.forEach((why, names) -> row(why, names.size(), names.get(0)));
  }

  private static String marked(@Nullable Double value, double limit) {
    return value == null
        ? ""
        : value > limit ? "**" + Units.rounded(value) + "**" : Units.rounded(value);
  }

  private void section(String title, Object... columns) {
    text.append("\n## ").append(title).append("\n\n");
    row(columns);
    text.append("|---".repeat(columns.length)).append("|\n");
  }

  private void row(Object... cells) {
    text.append(
        Stream.of(cells)
            .map(cell -> cell.toString().replaceAll("[|<]", "\\\\$0").replaceAll("\\s+", " "))
            .collect(joining(" | ", "| ", " |\n")));
  }
}
