package org.oclvision.cli.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.oclvision.OclVisionException;
import org.oclvision.cli.support.Command;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.Json;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.UsageException;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs benchmark suites and saves their report. */
@CommandLine.Command(
    name = "bench",
    description = "Times oclvision beside other libraries, and checks that the results agree.")
public final class BenchCommand implements Command {
  @Mixin NetRows netRows = new NetRows();

  private final List<Suite> suites =
      List.of(
          new HogSuite(),
          new WarpSuite(),
          new DepthSuite(),
          new NetSuite(netRows),
          new PoseSuite(netRows),
          new VideoSuite(),
          new TensorSuite(),
          new StreamSuite());

  @Parameters(paramLabel = "SUITE", description = "What to time, such as hog. Default: all.")
  List<String> names = new ArrayList<>();

  @Option(names = "--image", paramLabel = "FILE", description = "Replaces the drawn scenes.")
  @Nullable Path image;

  @Option(names = "--json", paramLabel = "FILE", description = "Saves the report as JSON.")
  @Nullable Path json;

  @Option(names = "--chart", paramLabel = "FILE.svg", description = "Saves a bar chart.")
  @Nullable Path chart;

  @Mixin Stopwatch stopwatch = new Stopwatch();

  @Mixin DeviceOptions deviceOptions = new DeviceOptions();

  private record Report(String java, int processors, List<Section> sections) {}

  @Spec
  void addSuiteOptions(CommandSpec command) {
    suites.forEach(
        suite -> command.addMixin(suite.name(), CommandSpec.forAnnotatedObjectLenient(suite)));
  }

  @Override
  public void run(Terminal terminal) {
    List<Suite> chosen =
        names.isEmpty() ? suites : names.stream().map(this::named).distinct().toList();
    stopwatch.check();
    OutputFiles outputs =
        new OutputFiles(Stream.ofNullable(image).toList())
            .alsoReading(suites.stream().flatMap(Suite::inputFiles).toList());
    Stream.concat(Stream.ofNullable(json), Stream.ofNullable(chart)).forEach(outputs::claim);

    Bench bench = new Bench(terminal, deviceOptions, stopwatch, outputs, image);
    for (Suite suite : chosen) {
      try {
        suite.run(bench);
      } catch (OclVisionException e) {
        terminal.fail(e);
      }
    }
    if (bench.sections().isEmpty()) {
      return;
    }
    if (json != null) {
      int processors = Runtime.getRuntime().availableProcessors();
      Report report = new Report(Runtime.version().toString(), processors, bench.sections());
      OutputFiles.writeText(json, Json.pretty(report) + "\n");
    }
    if (chart != null) {
      OutputFiles.writeText(chart, BarChart.svg(bench.sections()));
    }
  }

  private Suite named(String name) {
    List<String> known = suites.stream().map(Suite::name).toList();
    if (!known.contains(name)) {
      throw new UsageException(
          "there is no suite \"" + name + "\"; choose from " + String.join(", ", known));
    }
    return suites.get(known.indexOf(name));
  }
}
