package org.oclvision.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.oclvision.internal.bindings.Owned;

/** The live C++ objects of one session. It never refers to their Java owners, which may be lost. */
final class Registry {
  private final Map<Long, Lifetime> live = new LinkedHashMap<>();
  private final List<Runnable> atClose = new CopyOnWriteArrayList<>();

  synchronized Lifetime add(Owned object, String description, Lender lender) {
    Lifetime lifetime =
        new Lifetime(
            description,
            () -> {
              remove(object);
              if (!lender.takeBack(object)) {
                object.destroy();
              }
              lender.afterClose();
            });
    live.put(object.address(), lifetime);
    return lifetime;
  }

  void atClose(Runnable action) {
    atClose.add(action);
  }

  synchronized int size() {
    return live.size();
  }

  void closeNewestFirst() {
    List<Lifetime> all;
    synchronized (this) {
      all = new ArrayList<>(live.values());
    }
    Collections.reverse(all);
    all.forEach(Lifetime::close);
    atClose.forEach(Runnable::run);
  }

  private synchronized void remove(Owned object) {
    live.remove(object.address());
  }
}
