package org.oclvision.internal.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.oclvision.internal.Call;
import org.oclvision.internal.Overlap;
import org.oclvision.internal.Pixels;
import org.oclvision.internal.bindings.Region;

/** What the arguments of one launch need to know about each other. */
public final class Launch {
  private record Target(Pixels memory, Region region) {}

  private final Call call;
  private final List<Pixels> written;
  private final List<Target> targets = new ArrayList<>();
  private final List<Runnable> afterKernel = new ArrayList<>();

  Launch(Call call, List<Pixels> written) {
    this.call = call;
    this.written = written;
  }

  public Call call() {
    return call;
  }

  /** Whether the kernel may change this memory, through any parameter. */
  public boolean overwrites(Pixels memory) {
    return writerOf(memory).isPresent();
  }

  /** The memory, or a copy if the kernel may change it. */
  Region readUnchanging(Pixels memory) {
    return writerOf(memory)
        .map(writer -> call.readApartFrom(memory, writer))
        .orElseGet(() -> call.read(memory));
  }

  /** One region for all parameters that write this memory, lest one copy of it replace another. */
  Region writeOnce(Pixels memory, Supplier<Region> prepare) {
    for (Target target : targets) {
      if (Overlap.ofWritable(target.memory(), memory) == Overlap.IDENTICAL) {
        return target.region();
      }
    }
    Region region = prepare.get();
    targets.add(new Target(memory, region));
    return region;
  }

  void afterKernel(Runnable enqueue) {
    afterKernel.add(enqueue);
  }

  void kernelEnqueued() {
    afterKernel.forEach(Runnable::run);
  }

  private Optional<Pixels> writerOf(Pixels memory) {
    return written.stream().filter(memory::overlaps).findFirst();
  }
}
