package org.oclvision.cli;

import java.util.List;
import java.util.Objects;
import org.oclvision.cli.bench.BenchCommand;
import org.oclvision.cli.compile.CompileCommand;
import org.oclvision.cli.demo.DemoCommand;
import org.oclvision.cli.detect.DetectCommand;
import org.oclvision.cli.infer.InferCommand;
import org.oclvision.cli.pose.PoseCommand;
import org.oclvision.cli.register.RegisterCommand;
import org.oclvision.cli.support.Command;
import org.oclvision.cli.support.Size;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.UsageException;
import org.oclvision.cli.tune.TuneCommand;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command, and turns whatever it throws into a short message and an exit status. */
@CommandLine.Command(
    name = "oclvision",
    description = "Computer vision on any OpenCL device.",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    scope = ScopeType.INHERIT)
public final class Main {
  private Main() {}

  private static List<Command> commands() {
    return List.of(
        new DemoCommand(),
        new DevicesCommand(),
        new DetectCommand(),
        new WarpCommand(),
        new RegisterCommand(),
        new PoseCommand(),
        new InferCommand(),
        new CompileCommand(),
        new TuneCommand(),
        new BenchCommand());
  }

  /** Exits with the status of {@link #run}. */
  public static void main(String[] arguments) {
    // The library's warnings, on one line like our own.
    System.getProperties()
        .putIfAbsent("java.util.logging.SimpleFormatter.format", "oclvision: %5$s%n");
    System.exit(run(Terminal.system(), arguments));
  }

  /** Reading every command's annotations is slow, so a command that is named comes alone. */
  static CommandLine parser(String... arguments) {
    CommandLine parser = new CommandLine(new Main());
    String version = Main.class.getPackage().getImplementationVersion();
    parser.getCommandSpec().version("oclvision " + Objects.requireNonNullElse(version, "(dev)"));
    List<Command> all = commands();
    List<Command> named =
        all.stream().filter(it -> arguments.length > 0 && nameOf(it).equals(arguments[0])).toList();
    (named.isEmpty() ? all : named).forEach(parser::addSubcommand);
    return parser
        .registerConverter(Size.class, Size::parse)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        // A file may be called @2x.png.
        .setExpandAtFiles(false);
  }

  private static String nameOf(Command command) {
    return command.getClass().getAnnotation(CommandLine.Command.class).name();
  }

  /** Returns 0 on success, 1 if anything failed and 2 for wrong usage. */
  public static int run(Terminal terminal, String... arguments) {
    return parser(arguments)
        .setOut(terminal.out())
        .setErr(terminal.err())
        .setParameterExceptionHandler((problem, given) -> wrongUsage(terminal, problem))
        .setExecutionStrategy(parsed -> execute(terminal, parsed))
        .execute(arguments);
  }

  private static int execute(Terminal terminal, ParseResult parsed) {
    if (CommandLine.printHelpIfRequested(parsed)) {
      return ExitCode.OK;
    }
    if (!parsed.hasSubcommand()) {
      parsed.commandSpec().commandLine().usage(terminal.err());
      return ExitCode.USAGE;
    }
    CommandLine chosen = parsed.subcommand().commandSpec().commandLine();
    try {
      chosen.<Command>getCommand().run(terminal);
    } catch (UsageException e) {
      throw new ParameterException(chosen, e.getMessage());
    } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
      terminal.fail(e);
    }
    return terminal.hasFailed() ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  private static int wrongUsage(Terminal terminal, ParameterException problem) {
    terminal.fail(String.valueOf(problem.getMessage()));
    String command = problem.getCommandLine().getCommandSpec().qualifiedName();
    String guess =
        problem instanceof UnmatchedArgumentException unknown && !unknown.getSuggestions().isEmpty()
            ? "Did you mean " + unknown.getSuggestions().get(0) + "? "
            : "";
    terminal.note(guess + "See \"" + command + " --help\".");
    return ExitCode.USAGE;
  }
}
