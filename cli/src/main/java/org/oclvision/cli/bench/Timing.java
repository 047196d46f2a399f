package org.oclvision.cli.bench;

import java.util.List;

/** The times of repeated runs, in milliseconds. */
public record Timing(double medianMs, double fastestMs, double slowestMs, int runs) {
  /** Takes at least one time. */
  public static Timing of(List<Double> millis) {
    List<Double> sorted = millis.stream().sorted().toList();
    int runs = sorted.size();
    double median = (sorted.get((runs - 1) / 2) + sorted.get(runs / 2)) / 2;
    return new Timing(median, sorted.get(0), sorted.get(runs - 1), runs);
  }

  /** The times of one call, where a run made several. */
  public Timing each(int calls) {
    return new Timing(medianMs / calls, fastestMs / calls, slowestMs / calls, runs);
  }
}
