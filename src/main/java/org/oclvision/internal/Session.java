package org.oclvision.internal;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.oclvision.AcceleratorOptions;
import org.oclvision.ComputeDevice;
import org.oclvision.OclVisionException;
import org.oclvision.OutOfDeviceMemoryException;
import org.oclvision.ResourceUsage;
import org.oclvision.StageTimings;
import org.oclvision.internal.bindings.Context;
import org.oclvision.internal.bindings.Memory;
import org.oclvision.internal.bindings.PinnedMemory;

/** What stands behind an accelerator. All use of the C++ layer goes through {@link #call}. */
public final class Session {
  public static final Logger LOG = System.getLogger("org.oclvision");

  private final ComputeDevice device;
  private final Tuning tuning;
  private final Context context;
  private final Registry registry = new Registry();
  private final Map<Class<?>, Object> attachments = new ConcurrentHashMap<>();
  private final SpareMemory spares = new SpareMemory();
  private final Lifetime lifetime;
  private final Programs programs;
  private final FrameQueue frames;
  private final MemoryPool<Memory> devicePool;
  private final MemoryPool<PinnedMemory> stagingPool;

  @SuppressWarnings("ThreadLocalUsage") // Timing is asked of one accelerator; time() removes it.
  private final ThreadLocal<Map<String, Duration>> timings = new ThreadLocal<>();

  /** Lets a call in flight make its inner calls while another thread waits to close. */
  @SuppressWarnings("ThreadLocalUsage") // Holds nothing that could keep the session alive.
  private final ThreadLocal<Boolean> calling = ThreadLocal.withInitial(() -> false);

  private Session(ComputeDevice device, AcceleratorOptions options, Supplier<Context> opener) {
    this.device = device;
    this.tuning = new Tuning(device, options);
    this.programs = new Programs(this, options);
    this.frames = new FrameQueue("accelerator", options.framesInFlight());
    this.context = opener.get();
    this.lifetime = new Lifetime("accelerator", disposal(context, registry));
    this.devicePool =
        new MemoryPool<>(
            device.maxAllocationBytes(),
            bytes -> new Resource<>(this, Memory.create(context, bytes), "buffer", false));
    this.stagingPool =
        new MemoryPool<>(
            device.maxAllocationBytes(),
            bytes -> new Resource<>(this, PinnedMemory.create(context, bytes), "buffer", false));
    registry.atClose(spares::discard);
    Resource.CLEANER.register(this, Resource.safetyNet(lifetime, "accelerator", true));
  }

  /** Opens a device and tests it. */
  public static Session open(ComputeDevice device, AcceleratorOptions options) {
    return open(device, options, () -> Context.open(device.index()));
  }

  /** Like {@link #open}, on someone else's cl_context, and cl_command_queue unless that is zero. */
  public static Session adopt(
      ComputeDevice device, AcceleratorOptions options, long context, long queue) {
    return open(device, options, () -> Context.adopt(device.index(), context, queue));
  }

  private static Session open(
      ComputeDevice device, AcceleratorOptions options, Supplier<Context> opener) {
    Session session;
    try {
      session = new Session(device, options, opener);
    } catch (RuntimeException e) {
      throw NativeErrors.translate(e, "opening the device", device.name());
    }
    try {
      SelfTest.run(session);
      session.programs.start();
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
    LOG.log(Level.DEBUG, "opened {0} with the {1} schedule", device, session.tuning.schedule());
    return session;
  }

  private static Runnable disposal(Context context, Registry registry) {
    return () -> {
      try {
        context.finish();
      } catch (RuntimeException e) {
        LOG.log(Level.WARNING, "the device failed while its accelerator was closing", e);
      }
      registry.closeNewestFirst();
      context.destroy();
    };
  }

  /**
   * Runs one operation, which may nest. It waits for the device only if the operation used host
   * memory, is being timed or belongs to an asynchronous frame.
   *
   * @param operation names the work in errors, as in "HOG detection failed on ..."
   */
  public <R> R call(String operation, Function<Call, R> body) {
    if (calling.get()) {
      return callWhileOpen(operation, body);
    }
    lifetime.acquire();
    try {
      calling.set(true);
      return callWhileOpen(operation, body);
    } finally {
      calling.set(false);
      lifetime.release();
      Reference.reachabilityFence(this);
    }
  }

  private <R> R callWhileOpen(String operation, Function<Call, R> body) {
    Call call = new Call(this, context, timings.get());
    try {
      R result = body.apply(call);
      call.complete();
      return result;
    } catch (RuntimeException e) {
      // A buffer whose last command failed would pass that failure on to its next user.
      spares.discard();
      RuntimeException translated = NativeErrors.translate(e, operation, device.name());
      if (translated instanceof OutOfDeviceMemoryException) {
        devicePool.clear();
        stagingPool.clear();
      }
      throw translated;
    } finally {
      call.end();
      Reference.reachabilityFence(call);
    }
  }

  /** {@link #call}, for an operation without a result. */
  public void run(String operation, Consumer<Call> body) {
    call(
        operation,
        call -> {
          body.accept(call);
          return call;
        });
  }

  /** Collects the stage times of the calls that {@code work} makes on this thread. */
  public StageTimings time(Runnable work) {
    Map<String, Duration> outer = timings.get();
    Map<String, Duration> stages = new LinkedHashMap<>();
    timings.set(stages);
    try {
      work.run();
    } finally {
      if (outer == null) {
        timings.remove();
      } else {
        stages.forEach((stage, time) -> outer.merge(stage, time, Duration::plus));
        timings.set(outer);
      }
    }
    return new StageTimings(stages);
  }

  /** Adds a stage that ran on the host, if this thread's calls are being timed. */
  public void recordTime(String stage, Duration time) {
    Map<String, Duration> stages = timings.get();
    if (stages != null) {
      stages.merge(stage, time, Duration::plus);
    }
  }

  /** The one object of this class that a package keeps for this session. */
  public <T> T attachment(Class<T> kind, Supplier<T> create) {
    return kind.cast(attachments.computeIfAbsent(kind, absent -> create.get()));
  }

  /**
   * From within a call. The action must not refer to the session, which could then never be lost.
   */
  public void atClose(Runnable action) {
    registry.atClose(action);
  }

  public void finish() {
    run("waiting for the device", call -> context.finish());
  }

  /** What the session holds now. */
  public ResourceUsage usage() {
    return call(
        "counting resources",
        call ->
            new ResourceUsage(
                registry.size(),
                context.deviceBytes(),
                context.pinnedBytes(),
                context.allocations()));
  }

  /** Refuses a buffer that the device cannot hold, before any work is spent on it. */
  public void requireAllocatable(long bytes, String what) {
    if (bytes > device.maxAllocationBytes()) {
      throw new OutOfDeviceMemoryException(
          what
              + " needs "
              + bytes
              + " bytes, and the largest buffer on "
              + device.name()
              + " is "
              + device.maxAllocationBytes(),
          null);
    }
  }

  /** Whether the device still works. A closed session does not. */
  public boolean passesSelfTest() {
    try {
      SelfTest.run(this);
      return true;
    } catch (OclVisionException | IllegalStateException e) {
      return false;
    }
  }

  public void close() {
    frames.close();
    lifetime.close();
  }

  public boolean isClosed() {
    return lifetime.isClosed();
  }

  public FrameQueue frames() {
    return frames;
  }

  public ComputeDevice device() {
    return device;
  }

  public Tuning tuning() {
    return tuning;
  }

  public Programs programs() {
    return programs;
  }

  Registry registry() {
    return registry;
  }

  SpareMemory spares() {
    return spares;
  }

  MemoryPool<Memory> devicePool() {
    return devicePool;
  }

  MemoryPool<PinnedMemory> stagingPool() {
    return stagingPool;
  }
}
