package org.oclvision.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.oclvision.PixelImage;

/**
 * Every asynchronous call: runs a bounded number of frames at once, and completes their futures in
 * order. A frame is ordinary blocking code on a thread of its own, so that its transfers, its
 * kernels and its work on the host all overlap those of its neighbours.
 */
public final class FrameQueue implements AutoCloseable {
  /** Guards every queue's {@link #callbackWaitsFor}. */
  private static final Object WAITS = new Object();

  private final String owner;
  private final int capacity;
  private final ThreadPoolExecutor workers;
  private final Lock lock = new ReentrantLock();
  private final Condition oneDelivered = lock.newCondition();
  private final Deque<Frame<?>> oldestFirst = new ArrayDeque<>();
  private long delivered;
  private boolean delivering;
  private boolean closed;
  private @Nullable FrameQueue callbackWaitsFor;

  /** {@code owner} is what a use after close is told is closed. */
  public FrameQueue(String owner, int capacity) {
    this.owner = owner;
    this.capacity = capacity;
    this.workers =
        new ThreadPoolExecutor(
            capacity, capacity, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Worker::new);
    workers.allowCoreThreadTimeOut(true);
  }

  /** Whether this thread serves any queue. */
  public static boolean isWorker() {
    return Thread.currentThread() instanceof Worker;
  }

  public <R> CompletableFuture<R> submit(Footprint footprint, Supplier<? extends R> work) {
    return submit(footprint, work, unwanted -> {});
  }

  /** {@code discard} gets a result whose future was cancelled meanwhile. */
  public <R> CompletableFuture<R> submit(
      Footprint footprint, Supplier<? extends R> work, Consumer<R> discard) {
    Frame<R> frame = new Frame<>(footprint, Objects.requireNonNull(work, "work"), discard);
    if (Thread.currentThread() instanceof Worker worker && worker.inCallback) {
      worker.queue().admitFromCallback(frame, this);
    } else if (ownWorker() != null) {
      // A frame that waited for a later one would wait for ever.
      frame.compute();
      frame.deliver();
    } else {
      admit(frame, true);
    }
    return frame.result;
  }

  /** For work that fills a destination, which is also its result. */
  public <D extends PixelImage> CompletableFuture<D> write(
      PixelImage source, D destination, Runnable work) {
    return submit(
        Footprint.of(source, destination),
        () -> {
          work.run();
          return destination;
        });
  }

  /** Waits for the frames submitted so far, unless they would be waiting for this thread. */
  public void drain() {
    if (ownWorker() != null) {
      return;
    }
    lock.lock();
    try {
      long submitted = delivered + oldestFirst.size();
      while (delivered < submitted) {
        oneDelivered.awaitUninterruptibly();
      }
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    lock.lock();
    try {
      closed = true;
      oneDelivered.signalAll();
      workers.shutdown();
    } finally {
      lock.unlock();
    }
    drain();
  }

  /**
   * Only a callback's return makes room in its queue. So it may wait for room neither there, nor in
   * a queue whose callback is waiting for this one.
   */
  private void admitFromCallback(Frame<?> frame, FrameQueue target) {
    boolean mayWait = true;
    synchronized (WAITS) {
      for (FrameQueue link = target; link != null && mayWait; link = link.callbackWaitsFor) {
        mayWait = link != this;
      }
      callbackWaitsFor = mayWait ? target : null;
    }
    try {
      target.admit(frame, mayWait);
    } finally {
      synchronized (WAITS) {
        callbackWaitsFor = null;
      }
    }
  }

  private void admit(Frame<?> frame, boolean mayWait) {
    lock.lock();
    try {
      while (mayWait && !closed && oldestFirst.size() >= capacity) {
        oneDelivered.awaitUninterruptibly();
      }
      if (closed) {
        throw new IllegalStateException("the " + owner + " is closed");
      }
      List<CompletableFuture<Void>> conflicts =
          oldestFirst.stream()
              .filter(earlier -> earlier.footprint.conflictsWith(frame.footprint))
              .map(earlier -> earlier.computed)
              .toList();
      workers.execute(
          () -> {
            conflicts.forEach(CompletableFuture::join);
            frame.compute();
            deliverReadyFrames();
          });
      oldestFirst.add(frame);
    } finally {
      lock.unlock();
    }
  }

  /** One worker at a time delivers, so callbacks run in order and never together. */
  private void deliverReadyFrames() {
    Worker worker = Objects.requireNonNull(ownWorker());
    for (Frame<?> frame = claimNext(false); frame != null; frame = claimNext(true)) {
      worker.inCallback = true;
      frame.deliver();
      worker.inCallback = false;
    }
  }

  private @Nullable Frame<?> claimNext(boolean deliveredOne) {
    lock.lock();
    try {
      if (deliveredOne) {
        oldestFirst.remove();
        delivered++;
        oneDelivered.signalAll();
      } else if (delivering) {
        return null;
      }
      Frame<?> oldest = oldestFirst.peek();
      delivering = oldest != null && oldest.computed.isDone();
      return delivering ? oldest : null;
    } finally {
      lock.unlock();
    }
  }

  private @Nullable Worker ownWorker() {
    return Thread.currentThread() instanceof Worker worker && worker.queue() == this
        ? worker
        : null;
  }

  private final class Worker extends Thread {
    private boolean inCallback;

    Worker(Runnable loop) {
      super(loop, "oclvision-frame");
      setDaemon(true);
    }

    FrameQueue queue() {
      return FrameQueue.this;
    }
  }

  private final class Frame<R> {
    private final Footprint footprint;
    private final Supplier<? extends R> work;
    private final Consumer<R> discard;
    private final CompletableFuture<Void> computed = new CompletableFuture<>();
    private final CompletableFuture<R> result = new Pending<>();
    private Runnable delivery = () -> {};

    Frame(Footprint footprint, Supplier<? extends R> work, Consumer<R> discard) {
      this.footprint = footprint;
      this.work = work;
      this.discard = discard;
    }

    void compute() {
      try {
        if (!result.isDone()) {
          R value = work.get();
          delivery = () -> succeed(value);
        }
      } catch (Throwable failure) { // Kotlin and Scala throw checked exceptions too.
        delivery = () -> result.completeExceptionally(failure);
      }
      computed.complete(null);
    }

    void deliver() {
      delivery.run();
    }

    private void succeed(R value) {
      if (!result.complete(value)) {
        discard.accept(value);
      }
    }
  }

  /** Turns the wait that could never end, a callback's for a later frame, into an error. */
  private final class Pending<R> extends CompletableFuture<R> {
    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
      return new Pending<>();
    }

    @Override
    public R join() {
      refuseDeadlock();
      return super.join();
    }

    @Override
    public R get() throws InterruptedException, ExecutionException {
      refuseDeadlock();
      return super.get();
    }

    @Override
    public R get(long timeout, TimeUnit unit)
        throws InterruptedException, ExecutionException, TimeoutException {
      refuseDeadlock();
      return super.get(timeout, unit);
    }

    private void refuseDeadlock() {
      Worker own = ownWorker();
      if (own != null && own.inCallback && !isDone()) {
        throw new IllegalStateException(
            "a frame's callback cannot wait for a later frame; use thenCompose, or a blocking call");
      }
    }
  }
}
