package org.oclvision;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.oclvision.internal.Footprint;
import org.oclvision.internal.FrameQueue;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Session;

/**
 * Spreads frames over several devices, each to the one that will finish it first. A device that
 * fails is reported and dropped, and its frames go to the others. Thread-safe.
 *
 * @param <F> what each device needs for a frame, such as a detector
 */
public final class AcceleratorPool<F> implements AutoCloseable {
  private record Member<F>(Accelerator accelerator, F feature, Pace pace) {}

  private final List<Member<F>> members;
  private final FrameQueue frames;
  private final List<Member<F>> working;
  private final List<DeviceFailure> failures = new ArrayList<>();
  private final List<Consumer<DeviceFailure>> listeners = new ArrayList<>();

  private AcceleratorPool(List<Member<F>> members, int framesInFlight) {
    this.members = List.copyOf(members);
    this.working = new ArrayList<>(members);
    this.frames = new FrameQueue("accelerator pool", framesInFlight * members.size());
  }

  /** {@link #open(List, AcceleratorOptions, Function)} with the default options. */
  public static <F> AcceleratorPool<F> open(
      List<ComputeDevice> devices, Function<Accelerator, ? extends F> setUp) {
    return open(devices, AcceleratorOptions.builder().build(), setUp);
  }

  /**
   * Opens each device and calls {@code setUp} for it. One that fails at either is left out and
   * reported, unless all do.
   */
  public static <F> AcceleratorPool<F> open(
      List<ComputeDevice> devices,
      AcceleratorOptions options,
      Function<Accelerator, ? extends F> setUp) {
    List<Member<F>> members = new ArrayList<>();
    List<DeviceFailure> failures = new ArrayList<>();
    try {
      for (ComputeDevice device : devices) {
        try {
          members.add(member(options.toBuilder().device(device).build(), setUp));
        } catch (OclVisionException e) {
          if (!isDeviceError(e)) {
            throw e;
          }
          failures.add(new DeviceFailure(device, e));
        }
      }
    } catch (RuntimeException | Error e) {
      members.forEach(member -> member.accelerator.close());
      throw e;
    }
    if (members.isEmpty()) {
      throw noneLeft(failures);
    }
    AcceleratorPool<F> pool = new AcceleratorPool<>(members, options.framesInFlight());
    failures.forEach(pool::report);
    return pool;
  }

  /**
   * Like {@link Accelerator#submit}, with one device's feature. After a device's failure {@code
   * work} runs again on another, so it should not change its input.
   */
  public <R> CompletableFuture<R> submit(Function<? super F, ? extends R> work) {
    Objects.requireNonNull(work, "work");
    return frames.submit(Footprint.UNKNOWN, () -> runAnywhere(work));
  }

  /** Those still in use. Closing one takes it out of the pool, as a failure would. */
  public synchronized List<Accelerator> accelerators() {
    return working.stream().map(Member::accelerator).toList();
  }

  public synchronized List<DeviceFailure> failures() {
    return List.copyOf(failures);
  }

  /** Tells the listener of every failure, past and future. They are also logged as warnings. */
  public void onFailure(Consumer<DeviceFailure> listener) {
    List<DeviceFailure> past;
    synchronized (this) {
      listeners.add(Objects.requireNonNull(listener, "listener"));
      past = failures();
    }
    past.forEach(listener);
  }

  /** Waits for the submitted frames, then closes the accelerators and all that was made on them. */
  @Override
  public void close() {
    frames.close();
    members.forEach(member -> member.accelerator.close());
  }

  private static <F> Member<F> member(
      AcceleratorOptions options, Function<Accelerator, ? extends F> setUp) {
    Accelerator accelerator = Accelerator.open(options);
    try {
      return new Member<>(accelerator, setUp.apply(accelerator), new Pace());
    } catch (RuntimeException | Error e) {
      accelerator.close();
      throw e;
    }
  }

  /**
   * A device is dropped only when it fails its self-test, or another does the frame that it could
   * not and is itself still in use. So frames alone never cost the last device.
   */
  private <R> R runAnywhere(Function<? super F, ? extends R> work) {
    Map<Member<F>, RuntimeException> refusals = new LinkedHashMap<>();
    for (Turn turn; (turn = nextTurn(refusals.keySet())) != null; ) {
      Session session = Internals.session(turn.member.accelerator);
      try {
        R result = turn.run(work);
        Member<F> better = turn.member;
        refusals.forEach((member, cause) -> dropUnlessFull(member, cause, better));
        return result;
      } catch (RuntimeException e) {
        if (!turn.isToBlame(e)) {
          throw e;
        }
        refusals.put(turn.member, e);
        if (!(e instanceof OutOfDeviceMemoryException) && !session.passesSelfTest()) {
          dropUnlessFull(turn.member, e, null);
        }
      }
    }
    synchronized (this) {
      throw working.isEmpty() ? noneLeft(failures) : refusals.values().iterator().next();
    }
  }

  private synchronized @Nullable Turn nextTurn(Set<Member<F>> tried) {
    long now = System.nanoTime();
    return working.stream()
        .filter(member -> !tried.contains(member))
        .reduce((best, member) -> member.pace.isBetterThan(best.pace, now) ? member : best)
        .map(member -> new Turn(member, member.pace.start(now)))
        .orElse(null);
  }

  /** A device that is too small for one frame may suit the next. */
  private void dropUnlessFull(
      Member<F> member, RuntimeException cause, @Nullable Member<F> better) {
    if (cause instanceof OutOfDeviceMemoryException) {
      return;
    }
    DeviceFailure failure = new DeviceFailure(member.accelerator.device(), cause);
    List<Consumer<DeviceFailure>> toTell;
    synchronized (this) {
      if ((better != null && !working.contains(better)) || !working.remove(member)) {
        return;
      }
      report(failure);
      toTell = List.copyOf(listeners);
    }
    for (Consumer<DeviceFailure> listener : toTell) {
      try {
        listener.accept(failure);
      } catch (RuntimeException e) {
        Session.LOG.log(Level.WARNING, "a listener for failed devices threw", e);
      }
    }
  }

  private synchronized void report(DeviceFailure failure) {
    failures.add(failure);
    Session.LOG.log(
        Level.WARNING, "the pool dropped {0}: {1}", failure.device(), failure.cause().getMessage());
  }

  private static boolean isDeviceError(RuntimeException e) {
    return e instanceof OclVisionException && !(e instanceof BadFileException);
  }

  private static NoDeviceException noneLeft(List<DeviceFailure> failures) {
    if (failures.isEmpty()) {
      return new NoDeviceException("a pool needs a device, and the list is empty", null);
    }
    RuntimeException last = failures.get(failures.size() - 1).cause();
    return new NoDeviceException("every device of the pool has failed; " + last.getMessage(), last);
  }

  /** One frame's try on one device. */
  private final class Turn {
    private final Member<F> member;
    private final Pace.Run run;

    Turn(Member<F> member, Pace.Run run) {
      this.member = member;
      this.run = run;
    }

    <R> R run(Function<? super F, ? extends R> work) {
      Consumer<Long> ending = member.pace::abandon;
      try {
        R result = work.apply(member.feature);
        ending = now -> member.pace.finish(run, now);
        return result;
      } catch (RuntimeException e) {
        if (isToBlame(e)) {
          ending = member.pace::refuse;
        }
        throw e;
      } finally {
        synchronized (AcceleratorPool.this) {
          ending.accept(System.nanoTime());
        }
      }
    }

    boolean isToBlame(RuntimeException e) {
      return isDeviceError(e) || Internals.session(member.accelerator).isClosed();
    }
  }
}
