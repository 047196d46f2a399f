package org.oclvision.cli.support;

import java.util.ArrayDeque;
import java.util.Deque;

/** Closes what it was given, newest first. */
public class Owner implements AutoCloseable {
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();

  public final <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  @Override
  public final void close() {
    while (!owned.isEmpty()) {
      try {
        owned.pop().close();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
