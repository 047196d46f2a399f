package org.oclvision.benchmarks;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.oclvision.BadFileException;

/** The figures of one device, by the name of the cell or rival. Saved as JSON. */
record Report(String device, int processors, Map<String, Figure> figures) {
  Report(String device) {
    this(device, Runtime.getRuntime().availableProcessors(), new LinkedHashMap<>());
  }

  static Report read(Path file) {
    try {
      Report report = new Gson().fromJson(Files.readString(file), Report.class);
      if (report == null || report.device == null || report.figures == null) {
        throw new BadFileException(file, "it is no report of these benchmarks");
      }
      return report;
    } catch (IOException e) {
      throw new BadFileException(file, e);
    } catch (JsonParseException e) {
      throw new BadFileException(file, "it is no report of these benchmarks", e);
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
