package org.oclvision.cli.bench;

import java.nio.file.Path;
import java.util.stream.Stream;

/** One benchmark, listed in {@link BenchCommand}. Its picocli options join those of the command. */
interface Suite {
  /** The word that selects it. */
  String name();

  /** The files that its own options name for reading. */
  default Stream<Path> inputFiles() {
    return Stream.empty();
  }

  /** Measures, and hands each finished section to {@link Bench#report}. */
  void run(Bench bench);
}
