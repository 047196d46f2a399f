package org.oclvision.benchmarks;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.oclvision.BadFileException;
import org.oclvision.internal.UserFiles;

/** The figures of one device, by the name of the cell or rival. Saved as JSON. */
record Report(String device, int processors, Map<String, Figure> figures) {
  private static final int MAX_BYTES = 4 << 20;

  Report(String device) {
    this(device, Runtime.getRuntime().availableProcessors(), new LinkedHashMap<>());
  }

  static Report read(Path file) {
    try {
      Report report = new Gson().fromJson(UserFiles.readText(file, MAX_BYTES), Report.class);
      if (report == null
          || report.device == null
          || report.figures == null
          || report.figures.containsValue(null)) {
        throw new BadFileException(file, "it is no report: the device or a figure is missing");
      }
      return report;
    } catch (JsonParseException | NumberFormatException e) {
      String cause = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      throw new BadFileException(file, "it is no report of these benchmarks: " + cause, e);
    }
  }

  /** Takes the figures of a file, which outrank those that are here. */
  void merge(Path file) {
    Report other = read(file);
    if (!other.device.equals(device)) {
      throw new BadFileException(file, "it is from " + other.device + ", not " + device);
    }
    other.figures.forEach(this::add);
  }

  void add(String name, Figure figure) {
    figures.merge(name, figure, (earlier, later) -> later.over(earlier));
  }

  Optional<Figure> figure(String name) {
    return Optional.ofNullable(figures.get(name));
  }

  Optional<Double> ms(String name) {
    return figure(name).map(Figure::ms);
  }
}
