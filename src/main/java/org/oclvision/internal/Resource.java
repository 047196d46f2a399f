package org.oclvision.internal;

import java.lang.System.Logger.Level;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.function.Function;
import org.oclvision.internal.bindings.Owned;

/**
 * A C++ object that cannot be reached after it is closed, or destroyed while it is in use. {@link
 * Call#own} makes one and {@link Call#use} opens it.
 */
public final class Resource<T extends Owned> implements AutoCloseable, ResourceCache.Entry {
  static final Cleaner CLEANER = Cleaner.create();

  private final Session session;
  private final T object;
  private final String description;
  private final Lifetime lifetime;
  private final Cleaner.Cleanable cleanable;
  private final Lender lender;
  private volatile long sharedHandle;

  Resource(Session session, T object, String description, boolean callerCloses) {
    this(session, object, description, callerCloses, Lender.NONE);
  }

  Resource(Session session, T object, String description, boolean callerCloses, Lender lender) {
    this.lender = lender;
    this.session = session;
    this.object = object;
    this.description = description;
    this.lifetime = session.registry().add(object, description, lender);
    this.cleanable = CLEANER.register(this, safetyNet(lifetime, description, callerCloses));
  }

  static Runnable safetyNet(Lifetime lifetime, String description, boolean callerCloses) {
    return () -> {
      if (lifetime.retire() && callerCloses) {
        Session.LOG.log(Level.WARNING, "released one {0} that was never closed", description);
      }
    };
  }

  public Session session() {
    return session;
  }

  @Override
  public Resource<T> resource() {
    return this;
  }

  String description() {
    return description;
  }

  T object() {
    return object;
  }

  Lender lender() {
    return lender;
  }

  /** Notes the cl_mem that was handed out or adopted, for which there may be other resources. */
  void sharedAs(long handle) {
    sharedHandle = handle;
    lender.afterSharing();
  }

  boolean isSameMemory(Resource<?> other) {
    return this == other || (sharedHandle != 0 && sharedHandle == other.sharedHandle);
  }

  Lifetime lifetime() {
    return lifetime;
  }

  /** Holds the object open outside a call, for work on the host alone. */
  <R> R whileOpen(Function<T, R> work) {
    lifetime.acquire();
    try {
      return work.apply(object);
    } finally {
      lifetime.release();
      Reference.reachabilityFence(this);
    }
  }

  /** Closes without waiting: the last call that uses the object destroys it. */
  public void retire() {
    lifetime.retire();
    cleanable.clean();
  }

  @Override
  public void close() {
    lifetime.close();
    cleanable.clean();
  }
}
