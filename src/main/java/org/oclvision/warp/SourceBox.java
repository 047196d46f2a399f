package org.oclvision.warp;

import static org.oclvision.internal.Integers.ceilDiv;

import java.nio.IntBuffer;

/** The pixels that any tile of an affine warp may read: the Box of kernels/warp/tiled.h. */
record SourceBox(int left, int top, int width, int height, int quads) {
  /** Far more than the kernel's positions can be off. */
  private static final double MARGIN = 1e-4;

  /** Positions in a box have nine bits before the point. */
  private static final int MAX_SIDE = 500;

  /** Larger boxes hold mostly pixels that a shrinking warp skips, and crowd out other tiles. */
  private static final int MAX_BYTES = 24 << 10;

  static SourceBox of(
      Mapping.Affine mapping, int tileWidth, int tileHeight, int taps, int pixelBytes) {
    int left = first(mapping.x(), tileWidth, tileHeight, taps);
    int top = first(mapping.y(), tileWidth, tileHeight, taps);
    int width = end(mapping.x(), tileWidth, tileHeight, taps) - left;
    int height = end(mapping.y(), tileWidth, tileHeight, taps) - top;
    // Rows start up to 15 bytes early. An odd length spreads them over the banks.
    int quads = (int) (((long) width * pixelBytes + 30) / 16) | 1;
    return new SourceBox(left, top, width, height, quads);
  }

  boolean fits(long localBytes) {
    return width > 0
        && height > 0
        && Math.max(width, height) <= MAX_SIDE
        && bytes() <= Math.min(MAX_BYTES, localBytes);
  }

  /** With a quad to spare, since runs are read in whole words. */
  int bytes() {
    return 16 * (quads * height + 1);
  }

  void put(IntBuffer words) {
    words.put(left).put(top).put(width).put(height).put(quads).put(ceilDiv(1 << 20, quads));
  }

  private static int first(Mapping.Line line, int columns, int rows, int taps) {
    double least =
        Math.min(0, line.perColumn() * (columns - 1)) + Math.min(0, line.perRow() * (rows - 1));
    return (int) Math.floor(least - MARGIN) - (taps - 1) / 2;
  }

  /** A tile's corner may be almost a pixel into the one that the box is measured from. */
  private static int end(Mapping.Line line, int columns, int rows, int taps) {
    double most =
        Math.max(0, line.perColumn() * (columns - 1)) + Math.max(0, line.perRow() * (rows - 1));
    return (int) Math.floor(most + 1 + MARGIN + (taps == 1 ? 0.5 : 0)) + taps / 2 + 1;
  }
}
