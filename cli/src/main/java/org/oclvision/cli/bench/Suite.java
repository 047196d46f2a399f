package org.oclvision.cli.bench;

/** One benchmark, listed in {@link BenchCommand}. Its picocli options join those of the command. */
interface Suite {
  /** The word that selects it. */
  String name();

  /** Measures, and hands each finished section to {@link Bench#report}. */
  void run(Bench bench);
}
