package org.oclvision.cli.support;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.oclvision.internal.Printable;

/** Text in aligned columns. */
public final class Table {
  private final List<List<String>> rows = new ArrayList<>();
  private final Map<Integer, Integer> widths = new HashMap<>();
  private final Set<Integer> rightAligned;

  /** Takes the columns, counted from 0, that hold numbers. */
  public Table(Integer... rightAligned) {
    this.rightAligned = Set.of(rightAligned);
  }

  /** Adds a row, which may be shorter than the others. */
  public Table row(Object... cells) {
    List<String> row = Arrays.stream(cells).map(String::valueOf).map(Printable::of).toList();
    for (int column = 0; column < row.size(); column++) {
      widths.merge(column, row.get(column).length(), Math::max);
    }
    rows.add(row);
    return this;
  }

  @Override
  public String toString() {
    return rows.stream().map(this::line).collect(Collectors.joining("\n"));
  }

  private String line(List<String> row) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < row.size(); column++) {
      String cell = row.get(column);
      String padding = " ".repeat(widths.getOrDefault(column, 0) - cell.length());
      line.append(rightAligned.contains(column) ? padding + cell : cell + padding).append("  ");
    }
    return line.toString().stripTrailing();
  }
}
