package org.oclvision.cli.support;

/** A subcommand. Picocli's annotations on the class give its name and its options. */
public interface Command {
  /**
   * Does the work. A {@link UsageException} gives exit status 2. Any other exception, or a call of
   * {@link Terminal#fail}, gives 1.
   */
  void run(Terminal terminal);
}
