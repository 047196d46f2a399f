package org.oclvision.internal;

import static org.oclvision.internal.YuvFactors.FRACTION_BITS;
import static org.oclvision.internal.YuvPixels.BGR_BYTES;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The arithmetic of kernels/yuv/yuv.cl, for a copy that involves no device. A row's samples are
 * first spread into arrays of ints, because the JIT vectorises only loops over those.
 */
final class YuvOnHost {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private final YuvPixels frame;
  private final YuvPlanes layout;
  private final YuvFactors factors;
  private final byte[] ys;
  private final byte[] us;
  private final byte[] vs;

  // For each pixel of a row: luma's share of every channel, chroma's of each, and the result.
  private final int[] grey;
  private final int[] blue;
  private final int[] green;
  private final int[] red;
  private final int[] packed;

  private YuvOnHost(YuvPixels frame) {
    this.frame = frame;
    layout = frame.layout();
    factors = YuvFactors.of(frame.colors());
    byte[][] planes = frame.planes().stream().map(YuvOnHost::bytesOf).toArray(byte[][]::new);
    ys = planes[0];
    us = planes[layout.uPlane()];
    vs = planes[layout.vPlane()];
    grey = new int[frame.width()];
    blue = new int[frame.width()];
    green = new int[frame.width()];
    red = new int[frame.width()];
    packed = new int[frame.width()];
  }

  static void convert(YuvPixels from, HostPixels to) {
    if (from.overlaps(to)) {
      new YuvOnHost(from).convertTo(to);
      return;
    }
    int width = from.width();
    Bands.of(width, from.height())
        .forEach(
            (band, y, rows) ->
                new YuvOnHost(from.region(0, y, width, rows))
                    .convertTo(to.region(0, y, width, rows)));
  }

  private void convertTo(HostPixels to) {
    int width = frame.width();
    // Each pixel is written as an int, whose last byte the next pixel overwrites.
    byte[] bgr = new byte[frame.rowBytes() + 1];
    HostPixels row = HostPixels.view(ByteBuffer.wrap(bgr), width, 1, frame.rowBytes(), BGR_BYTES);
    for (int y = 0; y < frame.height(); y++) {
      readLuma(lumaAt(0, y), lumaAt(1, y) - lumaAt(0, y));
      if (y == 0 || chromaAt(0, y) != chromaAt(0, y - 1)) {
        readChroma(y);
      }
      shiftIn(grey, red, packed);
      shiftIn(grey, green, packed);
      shiftIn(grey, blue, packed);
      write(packed, bgr);
      row.copyTo(to.region(0, y, width, 1));
    }
  }

  private int lumaAt(int x, int y) {
    return frame.row(x, y) * frame.planes().get(0).rowBytes()
        + frame.column(x, y) * layout.lumaStep()
        + layout.yFirst();
  }

  private int chromaAt(int x, int y) {
    return (frame.row(x, y) >> layout.shiftY()) * frame.planes().get(layout.uPlane()).rowBytes()
        + (frame.column(x, y) >> layout.shiftX()) * layout.chromaStep();
  }

  private void readLuma(int first, int step) {
    int gain = factors.luma();
    int base = (1 << (FRACTION_BITS - 1)) - factors.black() * gain;
    for (int x = 0; x < grey.length; x++) {
      grey[x] = (ys[first + x * step] & 0xff) * gain + base;
    }
  }

  /** In every layout and turn, pixels that are two apart have their chroma equally far apart. */
  private void readChroma(int y) {
    int step = chromaAt(2, y) - chromaAt(0, y);
    for (int parity = 0; parity < 2; parity++) {
      spread(us, chromaAt(parity, y) + layout.uFirst(), step, blue, parity);
      spread(vs, chromaAt(parity, y) + layout.vFirst(), step, red, parity);
    }
    weigh(blue, factors.greenOfU(), red, factors.greenOfV(), green);
    scale(blue, factors.blueOfU());
    scale(red, factors.redOfV());
  }

  private static void spread(byte[] samples, int first, int step, int[] to, int parity) {
    for (int x = parity, at = first; x < to.length; x += 2, at += step) {
      to[x] = (samples[at] & 0xff) - 128;
    }
  }

  private static void weigh(int[] u, int ofU, int[] v, int ofV, int[] sums) {
    for (int x = 0; x < sums.length; x++) {
      sums[x] = u[x] * ofU + v[x] * ofV;
    }
  }

  private static void scale(int[] values, int factor) {
    for (int x = 0; x < values.length; x++) {
      values[x] *= factor;
    }
  }

  /** Makes one more channel each pixel's lowest byte. Math.min and max would not be vectorised. */
  private static void shiftIn(int[] grey, int[] chroma, int[] packed) {
    for (int x = 0; x < packed.length; x++) {
      int level = (grey[x] + chroma[x]) >> FRACTION_BITS;
      int clamped = (level & ~(level >> 31)) | ((255 - level) >> 31);
      packed[x] = packed[x] << Byte.SIZE | (clamped & 0xff);
    }
  }

  private static void write(int[] packed, byte[] bgr) {
    for (int x = 0; x < packed.length; x++) {
      INTS.set(bgr, x * BGR_BYTES, packed[x]);
    }
  }

  private static byte[] bytesOf(HostPixels plane) {
    ByteBuffer bytes = ByteBuffer.allocate(plane.rowBytes() * plane.height());
    plane.copyTo(
        HostPixels.view(
            bytes, plane.width(), plane.height(), plane.rowBytes(), plane.pixelBytes()));
    return bytes.array();
  }
}
