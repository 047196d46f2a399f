package org.oclvision.cli.frames;

/** Which frames of each video to take, and which of the run's images. The ends are included. */
record FrameRange(long first, long step, long last) {
  boolean takes(long index) {
    return index >= first && index <= last && (index - first) % step == 0;
  }

  /** How many of so many frames it takes. */
  long countOf(long frames) {
    long end = Math.min(frames - 1, last);
    return end < first ? 0 : (end - first) / step + 1;
  }
}
