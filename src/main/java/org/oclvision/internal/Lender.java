package org.oclvision.internal;

/** The library whose memory a resource views. It must not refer to that resource or its session. */
public interface Lender {
  Lender NONE = new Lender() {};

  /** Runs once in each call that uses the memory, and may refuse by throwing. */
  default void beforeUse() {}

  default void afterClose() {}
}
