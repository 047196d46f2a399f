package org.oclvision.net.plan;

import java.util.List;
import java.util.stream.Stream;
import org.oclvision.internal.Call;
import org.oclvision.internal.Resource;
import org.oclvision.internal.ResourceCache;
import org.oclvision.internal.bindings.NetPlan;
import org.oclvision.internal.bindings.Region;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.launch.Linker.Linked;

/** A network, ready to run on inputs of certain shapes. Thread-safe. */
public record Plan(Linked linked, int arenaBytes, List<Shape> outputShapes)
    implements ResourceCache.Entry {

  @Override
  public Resource<NetPlan> resource() {
    return linked.plan();
  }

  /**
   * Enqueues the network in the call that gave this plan, and does not wait. Each region is the
   * row-major floats of its shape, without gaps; no output overlaps another region.
   */
  public void run(Call call, List<Region> inputs, List<Region> outputs) {
    // From the pool, so that all sizes and networks share their working memory.
    Region arena = call.temporary(arenaBytes, 1, 1);
    long[] regions =
        Stream.of(List.of(arena), inputs, outputs)
            .flatMap(List::stream)
            .mapToLong(Region::address)
            .toArray();
    call.use(resource()).replay(call.job(), regions, inputs.size(), outputs.size());
  }
}
