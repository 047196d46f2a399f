package org.oclvision.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.oclvision.HostImage;
import org.oclvision.PixelImage;
import org.oclvision.cli.bench.AbsentException;

/**
 * What is timed, ready to run.
 *
 * @param run returns when the device has finished
 * @param calls how many times one run does the job
 * @param result of the last run; fetching it is not timed
 */
record Work<R>(Runnable run, int calls, Supplier<R> result) {
  private static final int GPU_CALLS_PER_WAIT = 20;
  private static final int GPU_FRAMES = 24;

  /** More than are in flight, so that no two of those share an image. */
  private static final int LANES = 6;

  /** A call that waits, and leaves its result somewhere. */
  static <R> Work<R> of(Runnable call, Supplier<R> result) {
    return new Work<>(call, 1, result);
  }

  /** A call that waits, and returns its result. */
  static <R> Work<R> returning(Supplier<R> call) {
    AtomicReference<R> last = new AtomicReference<>();
    return of(() -> last.set(call.get()), () -> requireNonNull(last.get()));
  }

  /** A rival that does only a part of the job, or whose result has another form. */
  static <R> Work<R> withoutResult(Runnable call) {
    return of(
        call,
        () -> {
          throw new AbsentException("its result cannot be compared");
        });
  }

  /** A call that only enqueues. On a GPU the wait would cost more than a small kernel. */
  static <R> Work<R> enqueued(Scope scope, Runnable call, Runnable finish, Supplier<R> result) {
    int calls = scope.isOnGpu() ? GPU_CALLS_PER_WAIT : 1;
    Runnable run =
        () -> {
          for (int i = 0; i < calls; i++) {
            call.run();
          }
          finish.run();
        };
    return new Work<>(run, calls, result);
  }

  /** One of our calls between objects on the device. */
  static <R> Work<R> enqueued(Scope scope, Runnable call, Supplier<R> result) {
    return enqueued(scope, call, scope.gpu()::finish, result);
  }

  /** Asynchronous calls, as in a video. Each lane has images of its own. */
  static <R> Work<R> streamed(Scope scope, Supplier<Supplier<CompletableFuture<R>>> newLane) {
    List<Supplier<CompletableFuture<R>>> lanes = Stream.generate(newLane).limit(LANES).toList();
    int frames = scope.isOnGpu() ? GPU_FRAMES : LANES;
    Work<R> all =
        returning(
            () -> {
              List<CompletableFuture<R>> started =
                  IntStream.range(0, frames).mapToObj(i -> lanes.get(i % LANES).get()).toList();
              return started.stream().map(CompletableFuture::join).toList().get(frames - 1);
            });
    return new Work<>(all.run, frames, all.result);
  }

  /** Asynchronous calls that read a pinned image. */
  static <R> Work<R> streaming(
      Scope scope, HostImage image, Function<PixelImage, CompletableFuture<R>> call) {
    return streamed(
        scope,
        () -> {
          PixelImage source = Way.PINNED.hold(scope, image).get();
          return () -> call.apply(source);
        });
  }

  /** Asynchronous calls from a pinned image into another that is like {@code blank}. */
  static Work<HostImage> streaming(
      Scope scope,
      HostImage image,
      HostImage blank,
      BiFunction<PixelImage, PixelImage, CompletableFuture<PixelImage>> call) {
    return Work.<PixelImage>streamed(
            scope,
            () -> {
              PixelImage source = Way.PINNED.hold(scope, image).get();
              PixelImage destination = Way.PINNED.hold(scope, blank).get();
              return () -> call.apply(source, destination);
            })
        .map(Scenes::copyOf);
  }

  /** The same work, with its result in another form. */
  <T> Work<T> map(Function<? super R, T> conversion) {
    return new Work<>(run, calls, () -> conversion.apply(result.get()));
  }
}
