package org.oclvision.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.bytedeco.javacpp.Loader;

/**
 * An interrupt closes the file channel that its thread is using, so such work runs on a thread that
 * nobody interrupts. The caller's flag stays as it is.
 */
public final class Uninterrupted {
  /** Work on a file channel. */
  public interface Work<R> {
    R call() throws IOException;
  }

  private Uninterrupted() {}

  /** Gives or throws what the work does. */
  public static <R> R call(Work<R> work) throws IOException {
    CompletableFuture<R> result = new CompletableFuture<>();
    Runnable attempt =
        () -> {
          try {
            result.complete(work.call());
          } catch (IOException | RuntimeException | Error e) {
            result.completeExceptionally(e);
          }
        };
    new Thread(attempt, "oclvision-file").start();
    try {
      return result.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  /** JavaCPP locks a file to unpack libraries, and a class that fails to load fails for good. */
  public static void load(Class<?> preset) {
    try {
      call(() -> Loader.load(preset));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
