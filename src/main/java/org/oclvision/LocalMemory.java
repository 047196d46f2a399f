package org.oclvision;

/** The argument for a kernel's {@code local} pointer: how much each work-group gets. */
public record LocalMemory(int bytes) {
  /** Checks that there is some. */
  public LocalMemory {
    if (bytes < 1) {
      throw new IllegalArgumentException("local memory needs at least one byte, not " + bytes);
    }
  }
}
