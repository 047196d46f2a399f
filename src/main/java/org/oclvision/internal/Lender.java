package org.oclvision.internal;

import org.oclvision.internal.bindings.Owned;

/**
 * The library or pool whose memory a resource views. It must not refer to that resource or its
 * session.
 */
public interface Lender {
  Lender NONE = new Lender() {};

  /** Runs once in each call that uses the memory, and may refuse by throwing. */
  default void beforeUse() {}

  /** Foreign code now has the cl_mem, and may keep it past the close. */
  default void afterSharing() {}

  /** At the close. True if the lender keeps the object, which is otherwise destroyed. */
  default boolean takeBack(Owned memory) {
    return false;
  }

  default void afterClose() {}
}
