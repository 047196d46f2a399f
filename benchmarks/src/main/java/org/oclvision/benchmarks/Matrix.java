package org.oclvision.benchmarks;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.oclvision.tensor.Precision;

/** Every cell. Each feature varies one or two things at a time from a base case. */
final class Matrix {
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final Set<String> scaled = new HashSet<>();

  /** The cells of one job. */
  final class Entry {
    private final Cell base;
    private final Map<String, Cell> cells = new LinkedHashMap<>();

    private Entry(Cell base) {
      this.base = base;
    }

    Entry through(Way... ways) {
      Stream.of(ways).forEach(way -> add(way, Precision.FLOAT32));
      return this;
    }

    Entry inHalves(Way way) {
      add(way, Precision.FLOAT16);
      return this;
    }

    /** Adds a cell on the device whose memory is measured too. */
    Entry scaled() {
      scaled.add(add(Way.DEVICE, Precision.FLOAT32).name());
      return this;
    }

    private Cell add(Way way, Precision precision) {
      Cell cell =
          new Cell(base.operation(), base.variant(), base.load(), way, precision, base.job());
      cells.put(cell.name(), cell);
      return cell;
    }
  }

  Matrix() {
    WarpCells.addTo(this);
    HogCells.addTo(this);
    DepthCells.addTo(this);
    TensorCells.addTo(this);
    RuntimeCells.addTo(this);
    PictureCells.addTo(this);
    YuvCells.addTo(this);
    NetCells.addTo(this);
    PoseCells.addTo(this);
    CommandCells.addTo(this);
  }

  /** A job that is named again keeps its first definition. */
  Entry add(String operation, String variant, Load load, Job<?> job) {
    Cell base = new Cell(operation, variant, load, Way.DEVICE, Precision.FLOAT32, job);
    return entries.computeIfAbsent(base.jobName(), name -> new Entry(base));
  }

  /** Those of one job are neighbours. */
  List<Cell> cells() {
    return entries.values().stream().flatMap(entry -> entry.cells.values().stream()).toList();
  }

  boolean measuresMemory(Cell cell) {
    return scaled.contains(cell.name());
  }
}
