package org.oclvision.faults;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;

/** An open feature, which turns an image into a hash of its whole result. Thread-safe. */
record Workload(
    ToIntFunction<HostImage> call,
    Function<HostImage, CompletableFuture<Integer>> asyncCall,
    Runnable closer)
    implements AutoCloseable {
  /** For a feature that has no asynchronous method of its own. */
  Workload(Accelerator device, ToIntFunction<HostImage> call, Runnable closer) {
    this(call, image -> device.submit(() -> call.applyAsInt(image)), closer);
  }

  int run(HostImage image) {
    return call.applyAsInt(image);
  }

  CompletableFuture<Integer> start(HostImage image) {
    return asyncCall.apply(image);
  }

  /** Throws what the blocking call would. */
  static int await(CompletableFuture<Integer> frame) {
    try {
      return frame.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public void close() {
    closer.run();
  }
}
