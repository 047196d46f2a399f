package org.oclvision.net.convolution;

import static org.oclvision.internal.Integers.ceilDiv;

import java.math.BigInteger;
import java.util.stream.IntStream;
import org.oclvision.net.graph.Window;

/**
 * How one axis is cut into tiles of outputs and windows of taps: the Cut of
 * kernels/net/convolution/tiling.h.
 *
 * @param cellStep the input pixels from one cell of a halo to the next; no tap reads those between
 */
record Cut(int input, int output, Window filter, int taps, int cellStep, int tile) {
  /** With tiles of one output. {@code taps} divides the filter's. */
  static Cut of(int input, int output, Window filter, int taps) {
    BigInteger tapStep = BigInteger.valueOf(taps > 1 ? filter.dilation() : 0);
    int cellStep = BigInteger.valueOf(filter.stride()).gcd(tapStep).intValue();
    return new Cut(input, output, filter, taps, cellStep, 1);
  }

  /** With the smallest tiles that are as few as those of this size. */
  Cut withTilesUpTo(int most) {
    return withTile(ceilDiv(output, ceilDiv(output, most)));
  }

  Cut withTile(int size) {
    return new Cut(input, output, filter, taps, cellStep, size);
  }

  /** The largest tile whose halo has at most so many cells; zero or less if there is none. */
  int largestTileWithin(int cells) {
    long spare = cells - 1 - (taps - 1L) * cellsPerTap();
    return spare < 0 ? 0 : (int) (spare / cellsPerOutput()) + 1;
  }

  int tiles() {
    return ceilDiv(output, tile);
  }

  int windows() {
    return filter.kernel() / taps;
  }

  int cells() {
    return (tile - 1) * cellsPerOutput() + (taps - 1) * cellsPerTap() + 1;
  }

  IntStream words() {
    return IntStream.of(
        input,
        output,
        filter.stride(),
        filter.padBefore(),
        tile,
        tiles(),
        windows(),
        taps * filter.dilation(),
        cells(),
        cellStep,
        cellsPerOutput(),
        cellsPerTap());
  }

  private int cellsPerOutput() {
    return filter.stride() / cellStep;
  }

  int cellsPerTap() {
    return filter.dilation() / cellStep;
  }
}
