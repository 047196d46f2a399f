package org.oclvision.internal;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What a feature keeps per pixel format or image size: the most recently used few. Thread-safe. */
public final class ResourceCache<K, V extends ResourceCache.Entry> implements AutoCloseable {
  /** A C++ object, alone or with what Java knows about it. */
  public interface Entry {
    Resource<?> resource();
  }

  private final String owner;
  private final int capacity;
  private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);
  private boolean closed;

  /** {@code owner} is what a use after close is told is closed, such as "HOG detector". */
  public ResourceCache(String owner, int capacity) {
    this.owner = owner;
    this.capacity = capacity;
  }

  /** The entry, which stays usable until the call ends even if it is evicted meanwhile. */
  public synchronized V get(Call call, K key, Supplier<V> create) {
    if (closed) {
      throw new IllegalStateException("the " + owner + " is closed");
    }
    V entry = entries.get(key);
    if (entry == null) {
      entry = create.get();
      entries.put(key, entry);
      if (entries.size() > capacity) {
        Iterator<V> oldestFirst = entries.values().iterator();
        oldestFirst.next().resource().retire();
        oldestFirst.remove();
      }
    }
    call.use(entry.resource());
    return entry;
  }

  public synchronized List<V> entries() {
    return List.copyOf(entries.values());
  }

  @Override
  public void close() {
    List<V> all;
    synchronized (this) {
      closed = true;
      all = List.copyOf(entries.values());
      entries.clear();
    }
    all.forEach(entry -> entry.resource().close());
  }
}
