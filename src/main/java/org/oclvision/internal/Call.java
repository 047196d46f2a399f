package org.oclvision.internal;

import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.oclvision.PixelImage;
import org.oclvision.internal.bindings.Context;
import org.oclvision.internal.bindings.Job;
import org.oclvision.internal.bindings.Memory;
import org.oclvision.internal.bindings.Owned;
import org.oclvision.internal.bindings.Program;
import org.oclvision.internal.bindings.Region;

/**
 * One operation in progress, on one thread. It holds open what it uses, brings images to the device
 * and back, and returns what it borrowed when it ends.
 */
public final class Call {
  private final Session session;
  private final Context context;
  private final @Nullable Map<String, Duration> timings;
  private final Transfers transfers;
  private final List<Resource<?>> used = new ArrayList<>();
  private final List<Runnable> cleanUps = new ArrayList<>();
  private @Nullable Job job;
  private boolean completed;

  Call(Session session, Context context, @Nullable Map<String, Duration> timings) {
    this.session = session;
    this.context = context;
    this.timings = timings;
    this.transfers = new Transfers(session, this);
  }

  public Context context() {
    return context;
  }

  /** Where features enqueue their kernels. */
  public Job job() {
    if (job == null) {
      job = Job.create(context, timings != null);
      job.skipEvents(!mustFinish() && session.tuning().value("transfer.LAZY_EVENTS") != 0);
    }
    return job;
  }

  /** The C++ object, which stays alive until this call ends. */
  public <T extends Owned> T use(Resource<T> resource) {
    if (resource.session() != session) {
      throw new IllegalArgumentException(
          "the " + resource.description() + " belongs to another accelerator");
    }
    return hold(resource);
  }

  /** Takes charge of a new C++ object that the library's user must close. */
  public <T extends Owned> Resource<T> own(T object, String description) {
    return new Resource<>(session, object, description, true);
  }

  /** Like {@link #own}, for memory that another library lends. */
  Resource<Memory> borrowFrom(Lender lender, Memory memory, String description) {
    return new Resource<>(session, memory, description, true, lender);
  }

  /** Takes charge of a new C++ object that the library keeps for itself. */
  public <T extends Owned> Resource<T> keep(T object, String description) {
    return new Resource<>(session, object, description, false);
  }

  /** Builds one of our programs, through the cache. Only kernels made from it outlive the call. */
  public Program build(ProgramSpec spec) {
    Resource<Program> program = session.programs().compile(spec).program();
    cleanUps.add(program::retire);
    return use(program);
  }

  /** An image that kernels will read, uploaded if it has to be. */
  public Region read(PixelImage image) {
    return read(Internals.pixels(image));
  }

  public Region read(Pixels pixels) {
    return transfers.input(pixels);
  }

  /** Whether {@link #read} would copy the image on the host, so that leaving rows out pays. */
  public boolean stages(PixelImage image) {
    return transfers.stages(Internals.pixels(image));
  }

  /** Some rows of an image that it {@link #stages}, one below the other. No more than it has. */
  public Region readRows(PixelImage image, int[] rows) {
    return transfers.inputRows((HostPixels) Internals.pixels(image), rows);
  }

  /** Like {@link #read}, but from a copy if writing {@code destination} would change the image. */
  public Region readApartFrom(PixelImage image, PixelImage destination) {
    return readApartFrom(Internals.pixels(image), Internals.pixels(destination));
  }

  public Region readApartFrom(Pixels pixels, Pixels destination) {
    return transfers.inputApartFrom(pixels, destination);
  }

  /** An image that kernels will write whole. A host image has the pixels after {@link #await}. */
  public Region write(PixelImage image) {
    return write(Internals.pixels(image));
  }

  public Region write(Pixels pixels) {
    return transfers.output(pixels, false);
  }

  /** Like {@link #write}, for kernels that leave some pixels as they are. */
  public Region update(PixelImage image) {
    return update(Internals.pixels(image));
  }

  public Region update(Pixels pixels) {
    return transfers.output(pixels, true);
  }

  /** Device memory with dense rows and undefined contents, until this call ends. */
  public Region temporary(int width, int height, int pixelBytes) {
    int bytes = Pixels.denseSize(width, height, pixelBytes);
    Memory memory = borrow(session.devicePool(), bytes);
    return job().region(memory, 0, width * pixelBytes, width, height, pixelBytes);
  }

  /** The address of pinned host memory with undefined contents, until this call ends. */
  public long pinned(long bytes) {
    return borrow(session.stagingPool(), bytes).hostAddress();
  }

  /** The same as a buffer, which must not be touched after this call. */
  public ByteBuffer pinnedBuffer(int bytes) {
    return ForeignMemory.borrow(pinned(bytes), bytes);
  }

  /** Runs a step from within another session's call, whose device must not get the blame for it. */
  public void naming(String operation, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      throw NativeErrors.translate(e, operation, session.device().name());
    }
  }

  /** Waits for the device and brings the outputs home. Needed only to read them within the call. */
  public void await() {
    transfers.awaitOutputs();
  }

  Transfers transfers() {
    return transfers;
  }

  <T extends Owned> T hold(Resource<T> resource) {
    if (!used.contains(resource)) {
      resource.lifetime().acquire();
      used.add(resource);
      resource.lender().beforeUse();
    }
    return resource.object();
  }

  <T extends Owned> T borrow(MemoryPool<T> pool, long bytes) {
    session.requireAllocatable(bytes, "the image");
    MemoryPool.Block<T> block = pool.take(bytes);
    cleanUps.add(
        () -> {
          // A buffer whose last command failed would pass that failure on to its next user.
          if (completed) {
            pool.giveBack(block);
          } else {
            block.memory().retire();
          }
        });
    return block.memory().object();
  }

  void atEnd(Runnable cleanUp) {
    cleanUps.add(cleanUp);
  }

  void complete() {
    if (transfers.usesHostMemory() || (job != null && mustFinish())) {
      await();
    } else if (job != null && session.tuning().value("transfer.FLUSHES") != 0) {
      job.submit();
    }
    if (job != null && timings != null) {
      for (int command = 0; command < job.commandCount(); command++) {
        Duration time = Duration.ofNanos(job.nanoseconds(command));
        timings.merge(job.stage(command), time, Duration::plus);
      }
    }
    completed = true;
  }

  void end() {
    if (job != null) {
      if (!completed) {
        drain(job);
      }
      job.destroy();
    }
    cleanUps.forEach(Runnable::run);
    used.forEach(resource -> resource.lifetime().release());
  }

  /** A frame's future must not complete before the device is done with it. */
  private boolean mustFinish() {
    return timings != null || FrameQueue.isWorker();
  }

  /** Commands that were enqueued before a failure may still be using the caller's memory. */
  private static void drain(Job job) {
    try {
      job.await();
    } catch (RuntimeException e) {
      Session.LOG.log(Level.DEBUG, "more commands of a failed call failed", e);
    }
  }
}
