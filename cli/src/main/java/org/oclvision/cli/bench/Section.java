package org.oclvision.cli.bench;

import static org.oclvision.cli.support.Units.rounded;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.oclvision.cli.support.Table;
import org.oclvision.cli.support.Units;

/**
 * One job, timed on several back ends. Its fields are the JSON report's.
 *
 * @param rows ratios are to the first of them
 * @param stagesMs our times by the device's clock
 * @param facts other figures, such as memory
 * @param absent why each back end that has no row could not run
 */
record Section(
    String title,
    String device,
    List<Row> rows,
    Map<String, Double> stagesMs,
    Map<String, String> facts,
    Map<String, String> absent,
    List<Check> checks) {

  record Row(String label, boolean ours, Timing time, double ratio) {}

  record Check(boolean passed, String finding) {}

  Section(String title, String device) {
    this(
        title,
        device,
        new ArrayList<>(),
        new LinkedHashMap<>(),
        new LinkedHashMap<>(),
        new LinkedHashMap<>(),
        new ArrayList<>());
  }

  void ours(String label, Timing time) {
    add(label, true, time);
  }

  void rival(String label, Timing time) {
    add(label, false, time);
  }

  /** Runs the part of a suite that needs another library, which may turn out to be absent. */
  void ifPresent(String backEnd, Runnable measurement) {
    try {
      measurement.run();
    } catch (AbsentException e) {
      absent.put(backEnd, String.valueOf(e.getMessage()));
    } catch (LinkageError e) {
      absent.put(backEnd, "its libraries did not load (" + e.getMessage() + ")");
    }
  }

  void check(boolean passed, String finding) {
    checks.add(new Check(passed, finding));
  }

  void add(String label, boolean ours, Timing time) {
    double first = rows.isEmpty() ? time.medianMs() : rows.get(0).time().medianMs();
    rows.add(new Row(label, ours, time, first > 0 ? time.medianMs() / first : 1));
  }

  @Override
  public String toString() {
    Table table = new Table(1, 2, 3, 4).row("", "median ms", "fastest", "runs", "ratio");
    for (Row row : rows) {
      Timing time = row.time();
      table.row(
          row.label(),
          rounded(time.medianMs()),
          rounded(time.fastestMs()),
          time.runs(),
          rounded(row.ratio()) + "x");
    }
    List<String> lines = new ArrayList<>(List.of(table.toString()));
    absent.forEach((backEnd, reason) -> lines.add(backEnd + " is absent: " + reason));
    if (!stagesMs.isEmpty()) {
      lines.add("Our stages, ms: " + Units.list(stagesMs));
    }
    facts.forEach((name, value) -> lines.add(name + ": " + value));
    checks.forEach(
        check -> lines.add((check.passed() ? "Agrees: " : "DIFFERS: ") + check.finding()));
    return title + "\nDevice " + device + "\n" + String.join("\n", lines).indent(2).stripTrailing();
  }
}
