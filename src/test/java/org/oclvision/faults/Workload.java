package org.oclvision.faults;

import java.util.function.ToIntFunction;
import org.oclvision.HostImage;

/** An open feature, which turns an image into a hash of its whole result. Thread-safe. */
record Workload(ToIntFunction<HostImage> call, Runnable closer) implements AutoCloseable {
  int run(HostImage image) {
    return call.applyAsInt(image);
  }

  @Override
  public void close() {
    closer.run();
  }
}
