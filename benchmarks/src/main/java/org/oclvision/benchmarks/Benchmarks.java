package org.oclvision.benchmarks;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.OclVisionException;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.Json;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Size;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.UsageException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The runner's command line. */
@CommandLine.Command(
    name = "benchmarks/run",
    description = "Times every operation beside its rivals, and ranks the cells.",
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100)
public final class Benchmarks {
  @Parameters(
      paramLabel = "REGEX",
      description = "Runs the cells whose names contain a match. Default: all.")
  List<Pattern> filters = new ArrayList<>();

  @Option(
      names = "--skip",
      paramLabel = "REGEX",
      description = "Leaves these cells and rivals out.")
  Pattern skipped = Pattern.compile("^$");

  @Option(
      names = "--largest",
      paramLabel = "WxH",
      description = "Leaves out cells with more pixels.")
  Size largest = Scenes.EIGHT_K;

  @Option(names = "--list", description = "Prints the cells' names, and runs nothing.")
  boolean list;

  @Option(names = "--quick", description = "Times in this JVM, in place of one JMH fork for each.")
  boolean quick;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "How long to time each. Default: 3, or 0.1 if quick.")
  @Nullable Double seconds;

  @Option(
      names = "--prepare",
      paramLabel = "I/N",
      description = "Runs and checks share I of N once, and times nothing.")
  @Nullable String share;

  @Option(
      names = "--rivals",
      paramLabel = "REGEX",
      description =
          "Runs the rivals whose names contain a match, or none. Default: all but cudnn-tf32.")
  Pattern rivals = Pattern.compile("opencv|npp|cudnn-fp");

  @Option(names = "--only-rivals", description = "Does not run our side.")
  boolean onlyRivals;

  @Option(
      names = "--merge",
      paramLabel = "FILE",
      arity = "1..*",
      description = "Starts from these reports; the later outrank the earlier.")
  List<Path> earlier = new ArrayList<>();

  @Option(
      names = "--resume",
      description = "Starts from the --json file, if it exists, and runs only what it lacks.")
  boolean resume;

  @Option(
      names = "--stop-after",
      paramLabel = "S",
      description = "Starts nothing after so many seconds.")
  double stopAfter = Double.POSITIVE_INFINITY;

  @Option(names = "--json", paramLabel = "FILE", description = "Saves the report, as it goes.")
  @Nullable Path json;

  @Option(
      names = "--markdown",
      paramLabel = "FILE",
      description = "Saves the ranking that is printed.")
  @Nullable Path markdown;

  @Option(
      names = "--python",
      paramLabel = "PROGRAM",
      description = "One with PyTorch, for cuDNN. Default: ${DEFAULT-VALUE}.")
  String python = "python3";

  @Mixin DeviceOptions devices = new DeviceOptions();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Prints this.")
  boolean help;

  private final long start = System.nanoTime();

  private Benchmarks() {}

  public static void main(String[] arguments) {
    System.exit(run(Terminal.system(), arguments));
  }

  /** Returns 0, or 1 if one of our cells failed or is wrong, or 2 for wrong usage. */
  static int run(Terminal terminal, String... arguments) {
    Benchmarks options = new Benchmarks();
    CommandLine parser = parser(options);
    try {
      parser.parseArgs(arguments);
      if (options.help) {
        parser.usage(terminal.out());
      } else {
        options.run(terminal, List.of(arguments));
      }
    } catch (ParameterException | UsageException e) {
      terminal.fail(String.valueOf(e.getMessage()));
      return ExitCode.USAGE;
    } catch (OclVisionException e) {
      terminal.fail(e);
    }
    return terminal.hasFailed() ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  static DeviceOptions devicesOf(String... arguments) {
    Benchmarks options = new Benchmarks();
    parser(options).parseArgs(arguments);
    return options.devices;
  }

  private static CommandLine parser(Benchmarks options) {
    return new CommandLine(options)
        .registerConverter(Size.class, Size::parse)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true);
  }

  private void run(Terminal terminal, List<String> arguments) {
    Matrix matrix = new Matrix();
    List<List<Cell>> jobs = chosenJobs(matrix);
    if (list) {
      jobs.forEach(cells -> cells.forEach(cell -> terminal.result(cell.name())));
      return;
    }
    if (resume && json == null) {
      throw new UsageException("--resume needs --json");
    }
    Clock clock = clock(arguments);
    try (Accelerator shared = devices.open(terminal);
        Cudnn cudnn = new Cudnn(python)) {
      Report report = new Report(shared.device().toString());
      earlier.forEach(report::merge);
      Stream.ofNullable(json).filter(file -> resume && Files.exists(file)).forEach(report::merge);
      Set<Rival> running =
          Stream.of(Rival.values())
              .filter(rival -> rivals.matcher(rival.toString()).find())
              .filter(rival -> share == null || !rival.isCudnn())
              .collect(toSet());
      Session session =
          new Session(
              shared,
              cell -> matrix.measuresMemory(cell) ? devices.open() : shared,
              cudnn,
              new Session.Plan(clock, running, !onlyRivals, name -> isDue(name, report)),
              report,
              terminal::note,
              () -> save(report, null));
      jobs.forEach(session::measure);
      finish(terminal, matrix.cells(), report);
      jobs.stream()
          .flatMap(List::stream)
          .map(Cell::name)
          .forEach(
              name ->
                  report
                      .figure(name)
                      .filter(Figure::isWrong)
                      .ifPresent(it -> terminal.fail(name + ": " + it)));
    }
  }

  private List<List<Cell>> chosenJobs(Matrix matrix) {
    List<List<Cell>> jobs =
        List.copyOf(
            matrix.cells().stream()
                .filter(cell -> cell.load().pixels() <= Load.of(largest).pixels())
                .filter(
                    cell ->
                        filters.isEmpty()
                            || filters.stream().anyMatch(it -> it.matcher(cell.name()).find()))
                .filter(cell -> !skipped.matcher(cell.name()).find())
                .collect(groupingBy(Cell::jobName, LinkedHashMap::new, toList()))
                .values());
    if (jobs.isEmpty()) {
      throw new UsageException("no cell matches; --list prints them all");
    }
    if (share == null) {
      return jobs;
    }
    Matcher parts = Pattern.compile("([1-9]\\d{0,3})/([1-9]\\d{0,3})").matcher(share);
    if (!parts.matches() || Integer.parseInt(parts.group(1)) > Integer.parseInt(parts.group(2))) {
      throw new UsageException("--prepare takes a share such as 1/4 or 4/4, not " + share);
    }
    int count = Integer.parseInt(parts.group(2));
    return IntStream.iterate(
            Integer.parseInt(parts.group(1)) - 1, i -> i < jobs.size(), i -> i + count)
        .mapToObj(jobs::get)
        .toList();
  }

  private Clock clock(List<String> arguments) {
    double each = requireNonNullElse(seconds, quick ? 0.1 : 3);
    if (!(each >= 0 && each <= 3600)) {
      throw new UsageException("--seconds must be from 0 to 3600, not " + each);
    }
    if (share != null) {
      return (cell, rival, run, firstMs) -> null;
    }
    return quick ? new QuickClock(each) : new JmhClock(each, arguments);
  }

  private boolean isDue(String name, Report report) {
    boolean known =
        report.figure(name).filter(it -> share != null || it.ms() != null || !it.ran()).isPresent();
    return !(resume && known)
        && !skipped.matcher(name).find()
        && (System.nanoTime() - start) / 1e9 < stopAfter;
  }

  private void finish(Terminal terminal, List<Cell> cells, Report report) {
    Ranking ranking = Ranking.of(cells, report);
    save(report, ranking);
    String page = Markdown.of(cells, report, ranking);
    if (markdown != null) {
      OutputFiles.writeText(markdown, page);
    }
    if (share == null) {
      terminal.result(page);
    }
  }

  private void save(Report report, @Nullable Ranking ranking) {
    record Saved(
        String device, int processors, Map<String, Figure> figures, @Nullable Ranking ranking) {}
    if (json != null) {
      OutputFiles.writeText(
          json,
          Json.pretty(new Saved(report.device(), report.processors(), report.figures(), ranking))
              + "\n");
    }
  }
}
