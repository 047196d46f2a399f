package org.oclvision.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.stream.Collectors;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarStyle;
import org.oclvision.BadFileException;
import org.oclvision.OclVisionException;
import org.oclvision.internal.Printable;

/** Results go to standard output; progress, notes and errors go to standard error. */
public final class Terminal {
  private static final String ERASE_LINE = "\r\033[K";

  private final PrintWriter out;
  private final PrintWriter err;
  private final int columns;
  private String bar = "";
  private boolean failed;

  /** Takes the width of the terminal behind {@code err}, or zero if there is none. */
  public Terminal(Writer out, Writer err, int columns) {
    this.out = new PrintWriter(out, true);
    this.err = new PrintWriter(err, true);
    this.columns = columns;
  }

  /** The process's own streams, in UTF-8 as JSON requires. The launcher gives the width. */
  public static Terminal system() {
    return new Terminal(
        new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8),
        new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8),
        Integer.getInteger("oclvision.columns", 0));
  }

  public PrintWriter out() {
    return out;
  }

  public PrintWriter err() {
    return err;
  }

  /** Prints to standard output, and stops the command if that is a full disk or a closed pipe. */
  public synchronized void result(Object text) {
    printAboveBar(out, text);
    if (out.checkError()) {
      throw new OutputClosedException();
    }
  }

  public synchronized void note(Object text) {
    printAboveBar(err, text);
  }

  /** Reports a failure and lets the command go on. The exit status will be 1. */
  public synchronized void fail(String problem) {
    failed = true;
    note("oclvision: " + problem.lines().map(Printable::of).collect(Collectors.joining("\n")));
  }

  /** Like {@link #fail(String)}. With OCLVISION_DEBUG set, the stack trace follows. */
  public void fail(Throwable problem) {
    fail("", problem);
  }

  private synchronized void fail(String subject, Throwable problem) {
    fail(subject + describe(problem));
    if (System.getenv("OCLVISION_DEBUG") != null) {
      problem.printStackTrace(err);
    }
  }

  /** Works on one input. If that fails, reports it under the input's name and returns. */
  public void attempt(Path input, Runnable work) {
    try {
      work.run();
    } catch (BadFileException e) {
      fail(e);
    } catch (OclVisionException | IllegalArgumentException | OutOfMemoryError e) {
      fail(Printable.of(input + ": "), e);
    }
  }

  public synchronized boolean hasFailed() {
    return failed;
  }

  /** A bar that shows only on a terminal. Close it when the work is done. */
  public ProgressBar progress(String task, long steps) {
    return ProgressBar.builder()
        .setTaskName(task)
        .setInitialMax(steps)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(100)
        .showSpeed()
        .continuousUpdate()
        .setConsumer(
            new DelegatingProgressBarConsumer(this::drawBar, Math.max(columns - 1, 20)) {
              @Override
              public void close() {
                drawBar("");
              }
            })
        .build();
  }

  private void printAboveBar(PrintWriter stream, Object text) {
    String shown = bar;
    drawBar("");
    stream.println(text);
    drawBar(shown);
  }

  private synchronized void drawBar(String next) {
    if (columns > 0 && !next.equals(bar)) {
      bar = next;
      err.print(ERASE_LINE + bar);
      err.flush();
    }
  }

  /** At most two lines. Only an exception that nobody planned for is shown with its class. */
  public static String describe(Throwable problem) {
    if (problem instanceof OutOfMemoryError) {
      return "out of memory (" + problem.getMessage() + "); JDK_JAVA_OPTIONS=-Xmx8g gives more";
    }
    boolean explained =
        problem instanceof OclVisionException
            || problem instanceof IllegalArgumentException
            || problem instanceof OutputClosedException;
    String text = explained ? String.valueOf(problem.getMessage()) : problem.toString();
    return text.lines().filter(line -> !line.isBlank()).limit(2).collect(Collectors.joining("\n"));
  }

  private static final class OutputClosedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    OutputClosedException() {
      super("cannot write to standard output");
    }
  }
}
