package org.oclvision.cli.compile;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.ProgramBuildException;
import org.oclvision.ProgramSet;
import org.oclvision.cli.support.Command;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.UsageException;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Saves the programs that a rehearsal of a feature asks for. */
@CommandLine.Command(
    name = "compile",
    description = "Builds a feature's kernels ahead of time, for --binary.")
public final class CompileCommand implements Command {
  @Parameters(
      paramLabel = "FEATURE",
      description = "hog, scoring (for --scoring-device), warp, depth, tensor, yuv, net or pose.")
  Rehearsals.Feature feature = Rehearsals.Feature.HOG;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Builds the kernels with the device's compiler, into this file.")
  @Nullable Path output;

  @Option(
      names = "--source",
      paramLabel = "DIR",
      description = "Writes their source and options for a vendor's offline compiler.")
  @Nullable Path sourceFolder;

  @Mixin Rehearsals rehearsals = new Rehearsals();

  @Mixin DeviceOptions deviceOptions = new DeviceOptions();

  @Override
  public void run(Terminal terminal) {
    if (output == null && sourceFolder == null) {
      throw new UsageException("give -o FILE, --source DIR or both");
    }
    if (deviceOptions.namesBinaries()) {
      throw new UsageException("--binary is for the commands that use what compile writes");
    }
    if (output != null) {
      new OutputFiles(rehearsals.inputFiles()).claim(output);
    }
    List<Rehearsals.Step> steps = UsageException.checking(() -> rehearsals.of(feature));
    try (Accelerator accelerator =
        deviceOptions.openWithoutBinaries(
            terminal,
            options ->
                feature.mustRun() ? options.withoutSavedTuning() : options.withoutCompiler())) {
      steps.forEach(step -> rehearse(step, accelerator));
      ProgramSet programs = accelerator.usedPrograms();
      if (sourceFolder != null) {
        programs
            .writeSources(OutputFiles.createFolder(sourceFolder))
            .forEach(file -> terminal.result(file.toString()));
      }
      if (output != null) {
        terminal.note("Building " + programs.size() + " program(s)");
        programs.save(output);
        terminal.result(output.toString());
      }
    }
  }

  private void rehearse(Rehearsals.Step step, Accelerator accelerator) {
    try {
      step.runOn(accelerator);
    } catch (ProgramBuildException e) {
      // Without a compiler a step ends when it asks for its one program, which is all we need.
      if (feature.mustRun()) {
        throw e;
      }
    }
  }
}
