package org.oclvision.cli.frames;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.oclvision.HostImage;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.video.Camera;

/**
 * Takes the frames of images, videos and a camera through a job. Reading, the devices, drawing and
 * reporting each have their own threads, so a run goes at the pace of the slowest.
 */
public final class Frames {
  private static final int MAX_HELPERS = 16;

  private final Terminal terminal;
  private final FrameOptions options;
  private final List<Source> sources = new ArrayList<>();
  private final Drawings drawings;

  /** Checks the outputs' names. {@code names} must know the files, and all else that is read. */
  public Frames(Terminal terminal, FrameOptions options, List<Path> files, OutputFiles names) {
    this.terminal = terminal;
    this.options = options;
    long images = 0;
    for (Path file : files) {
      Source source = new Source(file, null);
      if (source.isVideo() || options.range().takes(images++)) {
        sources.add(source);
      }
    }
    options.camera().ifPresent(camera -> sources.add(new Source(Camera.LABEL, camera)));
    drawings = new Drawings(terminal, options, sources, names);
  }

  /** Shows progress. A source that fails is reported, and the next one follows. */
  public <F, R> void run(String task, Workers<F> workers, FrameJob<F, R> job) {
    new Run<>(workers, job).run(task);
  }

  private record Result<R>(Frame frame, R found, @Nullable HostImage picture) {}

  private final class Run<F, R> {
    private final Workers<F> workers;
    private final FrameJob<F, R> job;
    private final ExecutorService helpers =
        daemons(Math.min(MAX_HELPERS, Runtime.getRuntime().availableProcessors()));

    /** Waits for room on the devices, so that the decoder need not. */
    private final ExecutorService dispatcher = daemons(1);

    private final ReadAhead<Result<R>> ahead;
    private @Nullable String lastReported;

    Run(Workers<F> workers, FrameJob<F, R> job) {
      this.workers = workers;
      this.job = job;
      ahead = new ReadAhead<>(sources, options.range(), workers.capacity(), helpers, this::start);
    }

    @SuppressWarnings("try") // An interruption works by being open.
    void run(String task) {
      try (Interruption interruption = new Interruption(ahead::stop);
          ahead) {
        ahead.start();
        try (Progress progress = new Progress(terminal, task, sources, options.range())) {
          for (int i = 0; i < sources.size() && !ahead.isStopped(); i++) {
            reportSource(sources.get(i), progress);
          }
        }
        summarize();
        job.finish();
      } finally {
        helpers.shutdown();
        dispatcher.shutdown();
      }
    }

    private CompletableFuture<Result<R>> start(
        CompletableFuture<Frame> read, BooleanSupplier wanted) {
      CompletableFuture<Result<R>> analyzed =
          read.thenComposeAsync(frame -> submit(frame, wanted), dispatcher);
      return options.wantsPictures() || job.wantsPictures()
          ? analyzed.thenApplyAsync(
              it -> new Result<>(it.frame, it.found, job.draw(it.frame, it.found)), helpers)
          : analyzed;
    }

    private CompletableFuture<Result<R>> submit(Frame frame, BooleanSupplier wanted) {
      if (!wanted.getAsBoolean()) {
        throw new CancellationException();
      }
      return workers.submit(
          (device, feature) -> new Result<>(frame, job.analyze(device, feature, frame), null));
    }

    private void reportSource(Source source, Progress progress) {
      progress.startSource(source);
      try {
        terminal.attempt(
            source.file(), () -> ahead.forEachOfNextSource(result -> report(result, progress)));
      } finally {
        drawings.endSource(source.file());
      }
    }

    private void report(Result<R> result, Progress progress) {
      job.report(result.frame, result.found, result.picture);
      lastReported = result.frame.label();
      if (result.picture != null) {
        drawings.add(result.frame, result.picture);
      }
      progress.step(result.frame);
    }

    private void summarize() {
      if (ahead.dropped() > 0) {
        terminal.note(ahead.dropped() + " of the camera's frames came too fast, and were dropped");
      }
      if (ahead.isStopped()) {
        terminal.note(
            "Stopped " + (lastReported == null ? "at the start" : "after " + lastReported));
      } else if (lastReported == null && !terminal.hasFailed()) {
        terminal.fail("the inputs have no image or frame from --frame_first on");
      }
    }
  }

  private static ExecutorService daemons(int count) {
    return Executors.newFixedThreadPool(
        count,
        work -> {
          Thread thread = new Thread(work, "oclvision-helper");
          thread.setDaemon(true);
          return thread;
        });
  }
}
