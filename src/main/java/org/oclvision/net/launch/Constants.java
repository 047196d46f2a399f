package org.oclvision.net.launch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.oclvision.internal.Call;
import org.oclvision.internal.Parallel;
import org.oclvision.internal.Resource;
import org.oclvision.internal.Session;
import org.oclvision.internal.Tuning;
import org.oclvision.internal.bindings.Context;
import org.oclvision.internal.bindings.Memory;

/**
 * One network's constants on the device, by their keys. Small ones share a buffer, since a driver
 * takes longer to allocate and fill many. One thread at a time may use it.
 */
final class Constants {
  /** What is not on the device yet. */
  record Contents(long bytes, Consumer<Upload> writer) {}

  /** Where a constant lies. */
  record Place(Resource<Memory> memory, long offset, long bytes) {}

  /** A kernel may read a whole vector that starts inside a constant. */
  private static final int LEAST_ALIGNMENT = 64;

  private final Session session;
  private final Map<Object, Place> places = new HashMap<>();

  Constants(Session session) {
    this.session = session;
  }

  Place placeOf(Object key) {
    return Objects.requireNonNull(places.get(key));
  }

  /** Packs and uploads those that are missing, on several threads. */
  void add(Call call, Map<Object, Contents> wanted) {
    Map<Object, Place> added = new HashMap<>();
    List<Runnable> uploads = new ArrayList<>();
    try {
      for (Map<Object, Contents> bundle : bundlesOfMissing(wanted)) {
        long bytes = bundle.values().stream().mapToLong(this::roomFor).sum();
        session.requireAllocatable(bytes, "a layer's weights");
        Memory memory = Memory.create(call.context(), bytes);
        Resource<Memory> resource = call.keep(memory, "network");
        long offset = 0;
        for (Map.Entry<Object, Contents> entry : bundle.entrySet()) {
          added.put(entry.getKey(), new Place(resource, offset, roomFor(entry.getValue())));
          offset += roomFor(entry.getValue());
        }
        call.use(resource);
        uploads.add(() -> upload(call.context(), memory, bundle));
      }
      Parallel.forEach(uploads.size(), index -> uploads.get(index).run());
    } catch (RuntimeException | Error e) {
      added.values().forEach(place -> place.memory.retire());
      throw e;
    }
    places.putAll(added);
  }

  /** Lets go of the buffers that hold none of these. */
  void keepOnly(Set<Object> keys) {
    Set<Resource<Memory>> unused = new HashSet<>();
    places.values().forEach(place -> unused.add(place.memory));
    keys.forEach(key -> unused.remove(placeOf(key).memory));
    places.values().removeIf(place -> unused.contains(place.memory));
    unused.forEach(Resource::retire);
  }

  private List<Map<Object, Contents>> bundlesOfMissing(Map<Object, Contents> wanted) {
    // A plan that is evicted frees its sub-buffers while others use the same buffer.
    Tuning tuning = session.tuning();
    long limit = tuning.hasSafeSubBuffers() ? 1024L * tuning.value("net.SHARED_KIB") : 0;
    List<Map<Object, Contents>> bundles = new ArrayList<>();
    long room = 0;
    for (Map.Entry<Object, Contents> entry : wanted.entrySet()) {
      if (!places.containsKey(entry.getKey())) {
        if (roomFor(entry.getValue()) > room) {
          bundles.add(new LinkedHashMap<>());
          room = limit;
        }
        bundles.get(bundles.size() - 1).put(entry.getKey(), entry.getValue());
        room -= roomFor(entry.getValue());
      }
    }
    return bundles;
  }

  private void upload(Context context, Memory memory, Map<Object, Contents> bundle) {
    try (Upload upload = new Upload(context, memory)) {
      long end = 0;
      for (Contents contents : bundle.values()) {
        contents.writer.accept(upload);
        end += roomFor(contents);
        upload.padTo(end);
      }
      upload.flush();
    }
  }

  private long roomFor(Contents contents) {
    int alignment = Math.max(LEAST_ALIGNMENT, session.device().alignmentBytes());
    return (Math.max(contents.bytes, 1) + alignment - 1) / alignment * alignment;
  }
}
