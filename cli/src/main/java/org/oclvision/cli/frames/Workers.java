package org.oclvision.cli.frames;

import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorPool;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.Terminal;

/** The one device or the pool that a command's frames go to, each with its own feature. */
public interface Workers<F> extends AutoCloseable {
  /** Waits while the devices are full. */
  <R> CompletableFuture<R> submit(BiFunction<Accelerator, F, R> work);

  /** How many frames they work on at once. */
  int capacity();

  /** Closes the accelerators, and so the features. */
  @Override
  void close();

  /** Opens every device that was named, or the default one. */
  static <F> Workers<F> open(
      DeviceOptions devices, Terminal terminal, Function<Accelerator, F> setUp) {
    if (!devices.namesSeveralDevices()) {
      return on(devices.open(terminal), devices, setUp);
    }
    AcceleratorPool<Equipped<F>> pool =
        devices.openPool(
            terminal, accelerator -> new Equipped<>(accelerator, setUp.apply(accelerator)));
    return new Pooled<>(pool, pool.accelerators().size() * devices.framesInFlight());
  }

  /** Takes charge of an accelerator that {@code devices} opened. */
  static <F> Workers<F> on(
      Accelerator accelerator, DeviceOptions devices, Function<Accelerator, F> setUp) {
    try {
      return new Single<>(accelerator, setUp.apply(accelerator), devices.framesInFlight());
    } catch (RuntimeException e) {
      accelerator.close();
      throw e;
    }
  }

  /** A device of a pool. */
  record Equipped<F>(Accelerator accelerator, F feature) {}

  /** One device. */
  record Single<F>(Accelerator accelerator, F feature, int capacity) implements Workers<F> {
    @Override
    public <R> CompletableFuture<R> submit(BiFunction<Accelerator, F, R> work) {
      return accelerator.submit(() -> work.apply(accelerator, feature));
    }

    @Override
    public void close() {
      accelerator.close();
    }
  }

  /** Several devices. */
  record Pooled<F>(AcceleratorPool<Equipped<F>> pool, int capacity) implements Workers<F> {
    @Override
    public <R> CompletableFuture<R> submit(BiFunction<Accelerator, F, R> work) {
      return pool.submit(device -> work.apply(device.accelerator(), device.feature()));
    }

    @Override
    public void close() {
      pool.close();
    }
  }
}
