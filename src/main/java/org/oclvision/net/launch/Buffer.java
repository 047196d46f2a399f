package org.oclvision.net.launch;

/** Device memory, as a kernel's argument. */
public sealed interface Buffer {
  /** Holds all the values of one run. What it holds at the start is undefined. */
  Buffer ARENA = new PerRun(0);

  /** Given anew for each run: the arena, then the network's inputs, then its outputs. */
  record PerRun(int index) implements Buffer {}

  /** Uploaded once, and shared by all the plans of a network that name this key. */
  record Uploaded(Object key) implements Buffer {}

  /**
   * An argument that is a struct whose first int is an offset in floats. Each run adds the position
   * at which its data starts in that buffer.
   */
  @SuppressWarnings("ArrayRecordComponent") // Only ever handed on.
  record Relative(Buffer buffer, int[] words) {}
}
