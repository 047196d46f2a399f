package org.oclvision.cli.frames;

import java.util.List;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.oclvision.HostImage;
import org.oclvision.cli.support.Futures;
import org.oclvision.cli.video.VideoDecoder;
import org.oclvision.cli.video.VideoFrame;
import org.oclvision.opencv.ImageFiles;

/**
 * Reads the sources in order on a thread of its own, starts the work on each frame, and hands the
 * results to the command's thread in that order. It runs ahead by a bounded number of pixels.
 */
final class ReadAhead<T> implements AutoCloseable {
  /** A frame takes a slot for each so many pixels: one at 1080p, and four at 4K. */
  private static final long SLOT_PIXELS = 1920 * 1088;

  private static final int LEAST_SLOTS = 32;

  /** The reader may be stuck on a silent camera or a pipe, and is then left behind. */
  private static final long PATIENCE_MILLIS = 2000;

  interface Work<T> {
    /** Chains its steps to a frame that may still be being read, and does not wait. */
    CompletableFuture<T> start(CompletableFuture<Frame> frame, BooleanSupplier stillWanted);
  }

  /** A frame's result, or without one the end of a source. */
  private record Event<T>(
      @Nullable CompletableFuture<T> result, Runnable free, @Nullable Throwable failure) {
    static <T> Event<T> end(@Nullable Throwable failure) {
      return new Event<>(null, () -> {}, failure);
    }
  }

  private final List<Source> sources;
  private final FrameRange range;
  private final int slots;
  private final Executor helpers;
  private final Work<T> work;
  private final Semaphore freeSlots;
  private final Semaphore freeLiveFrames;
  private final BlockingDeque<Event<T>> events = new LinkedBlockingDeque<>();
  private final Thread reader = new Thread(this::readAll, "oclvision-reader");
  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
  private final AtomicInteger firstWantedSource = new AtomicInteger();
  private final AtomicLong dropped = new AtomicLong();

  /** An image's size is unknown until it is read, so it is taken to be the last one's. */
  private volatile long lastImagePixels = Integer.MAX_VALUE;

  ReadAhead(
      List<Source> sources, FrameRange range, int framesInFlight, Executor helpers, Work<T> work) {
    this.sources = sources;
    this.range = range;
    this.slots = Math.max(LEAST_SLOTS, 2 * framesInFlight);
    this.helpers = helpers;
    this.work = work;
    freeSlots = new Semaphore(slots);
    freeLiveFrames = new Semaphore(framesInFlight + 1);
    reader.setDaemon(true);
  }

  void start() {
    reader.start();
  }

  /** Delivers all results of the next source. After a failure, it drops the rest and throws. */
  void forEachOfNextSource(Consumer<T> consumer) {
    Event<T> event = take();
    try {
      for (; event.result != null && arrives(event.result); event = take()) {
        consumer.accept(Futures.join(event.result));
        event.free.run();
      }
    } finally {
      firstWantedSource.incrementAndGet();
      dropRestOfSource(event);
    }
    if (event.failure != null && !isStopped()) {
      throw Futures.unchecked(event.failure);
    }
  }

  /** From any thread. No further result is waited for or delivered. */
  synchronized void stop() {
    stopped.complete(true);
    events.add(Event.end(null));
    reader.interrupt();
  }

  boolean isStopped() {
    return stopped.isDone();
  }

  /** How many of a camera's frames came while the devices were full. */
  long dropped() {
    return dropped.get();
  }

  /** Waits for the frames that are being worked on. */
  @Override
  public void close() {
    stop();
    for (Event<T> event; (event = events.poll()) != null; ) {
      discard(event);
    }
    try {
      reader.join(PATIENCE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void readAll() {
    for (int number = 0; number < sources.size() && !isStopped(); number++) {
      int own = number;
      BooleanSupplier wanted = () -> own >= firstWantedSource.get() && !isStopped();
      Throwable failure = null;
      try {
        if (sources.get(number).isVideo()) {
          readVideo(sources.get(number), wanted);
        } else {
          readImage(sources.get(number), wanted);
        }
      } catch (InterruptedException e) {
        return;
      } catch (RuntimeException | Error e) {
        failure = e;
      }
      events.add(Event.end(failure));
    }
  }

  private void readImage(Source source, BooleanSupplier wanted) throws InterruptedException {
    // An image that is read during the wait may lower the guess.
    int guessed = slotsFor(lastImagePixels);
    freeSlots.acquire(guessed);
    int taken = Math.min(guessed, slotsFor(lastImagePixels));
    freeSlots.release(guessed - taken);
    CompletableFuture<Frame> frame =
        CompletableFuture.supplyAsync(
            () -> {
              HostImage image = ImageFiles.read8Bit(source.file());
              lastImagePixels = (long) image.width() * image.height();
              return new Frame(source.file(), image, null);
            },
            helpers);
    enqueue(new Event<>(work.start(frame, wanted), () -> freeSlots.release(taken), null));
  }

  private void readVideo(Source source, BooleanSupplier wanted) throws InterruptedException {
    try (VideoDecoder decoder = source.openVideo()) {
      for (long index = -1; index < range.last() && wanted.getAsBoolean(); ) {
        VideoFrame frame = decoder.next();
        if (frame == null) {
          return;
        }
        index = frame.index();
        boolean started = false;
        try {
          started = range.takes(index) && offer(source, frame, wanted);
        } finally {
          if (!started) {
            frame.close();
          }
        }
      }
      decoder.requireWholeUpTo(range.last());
    }
  }

  /** A camera does not wait for us, so its frames are dropped rather than queued. */
  private boolean offer(Source source, VideoFrame video, BooleanSupplier wanted)
      throws InterruptedException {
    Semaphore room = source.isLive() ? freeLiveFrames : freeSlots;
    int taken = source.isLive() ? 1 : slotsFor(video.pixelCount());
    if (!source.isLive()) {
      room.acquire(taken);
    } else if (!room.tryAcquire()) {
      dropped.incrementAndGet();
      return false;
    }
    CompletableFuture<Frame> frame =
        CompletableFuture.supplyAsync(
            () -> new Frame(source.file(), video.image(), video),
            video.isReady() ? Runnable::run : helpers);
    Runnable free =
        () -> {
          video.close();
          room.release(taken);
        };
    enqueue(new Event<>(work.start(frame, wanted), free, null));
    return true;
  }

  private void enqueue(Event<T> event) {
    synchronized (this) {
      if (!isStopped()) {
        events.add(event);
        return;
      }
    }
    discard(event);
  }

  /** Waits for a result or its failure, and tells whether that came before a stop. */
  private boolean arrives(CompletableFuture<T> result) {
    settle(CompletableFuture.anyOf(result, stopped));
    return !isStopped();
  }

  /** After a stop the rest is left to {@link #close}, so that the files are finished first. */
  private void dropRestOfSource(Event<T> first) {
    for (Event<T> event = first; event.result != null; event = take()) {
      if (!arrives(event.result)) {
        events.addFirst(event);
        return;
      }
      event.free.run();
    }
  }

  /** A frame's memory is freed only when nothing works on it any more. */
  private void discard(Event<T> event) {
    if (event.result != null) {
      settle(event.result);
    }
    event.free.run();
  }

  private int slotsFor(long pixels) {
    return (int) Math.min(slots, (pixels + SLOT_PIXELS - 1) / SLOT_PIXELS);
  }

  private Event<T> take() {
    try {
      return events.take();
    } catch (InterruptedException e) {
      stop();
      return Event.end(null);
    }
  }

  private static void settle(CompletableFuture<?> future) {
    future.handle((value, failure) -> true).join();
  }
}
