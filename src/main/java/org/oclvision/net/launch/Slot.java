package org.oclvision.net.launch;

/**
 * A channels-last image in the arena: element (n, y, x, c) is at {@code offset + ((n * height + y)
 * * width + x) * pitch + c}. Whoever writes it also writes zeros up to {@link #paddedChannels}, and
 * nothing beyond.
 *
 * @param offset in elements of the plan's precision, and a multiple of 8, like {@code pitch}
 */
public record Slot(int offset, int pitch, int channels) {
  /** Kernels work on this many channels at once. */
  public static final int VECTOR = 8;

  public static int padded(int channels) {
    return (channels + VECTOR - 1) / VECTOR * VECTOR;
  }

  public int paddedChannels() {
    return padded(channels);
  }

  /** The struct of kernels/net/slot.h. */
  public int[] toWords() {
    return new int[] {offset, pitch, channels};
  }
}
