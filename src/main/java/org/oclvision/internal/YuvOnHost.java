package org.oclvision.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.Objects.requireNonNullElseGet;
import static org.oclvision.internal.Integers.ceilDiv;
import static org.oclvision.internal.YuvFactors.FRACTION_BITS;
import static org.oclvision.internal.YuvPixels.BGR_BYTES;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * The arithmetic of kernels/yuv/yuv.cl, for a copy that involves no device.
 *
 * <p>The JIT vectorises only short loops over arrays of ints, and moving single bytes in and out of
 * those would take most of the time. So a row is cut into quads of four pixels, whose samples are
 * read a word at a time and whose BGR is three words. Each array here has an entry for each quad.
 */
final class YuvOnHost {
  private static final int QUAD = 4;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);

  private final YuvPlanes layout;
  private final YuvFactors factors;
  private final int quads;
  private final byte[][] planes;
  private final Samples ys;
  private final Samples us;
  private final Samples vs;
  private final Chroma[] chromaOfPixel;
  private final int[] grey;
  private final int[][] bgrWords;
  private final int[] rowWords;
  private final ByteBuffer rowBytes;
  private YuvPixels band;

  /** For any bands of this frame, one after another. */
  private YuvOnHost(YuvPixels frame) {
    band = frame;
    layout = frame.layout();
    factors = YuvFactors.of(frame.colors());
    quads = ceilDiv(frame.width(), QUAD);
    planes = new byte[layout.count()][0];
    ys = new Samples(0);
    us = new Samples(layout.uPlane());
    vs = new Samples(layout.vPlane());
    chromaOfPixel = Stream.generate(Chroma::new).limit(QUAD).toArray(Chroma[]::new);
    grey = new int[quads];
    bgrWords = new int[BGR_BYTES][quads];
    rowWords = new int[quads * BGR_BYTES];
    rowBytes = ByteBuffer.allocate(rowWords.length * Integer.BYTES).order(LITTLE_ENDIAN);
  }

  static void convert(YuvPixels from, HostPixels to) {
    if (from.overlaps(to)) {
      new YuvOnHost(from).convertBand(from, to);
      return;
    }
    // New arrays for every band would be as large as the frame, and never in the cache.
    Queue<YuvOnHost> idle = new ConcurrentLinkedQueue<>();
    int width = from.width();
    Bands.of(width, from.height())
        .forEach(
            (number, y, rows) -> {
              YuvOnHost converter = requireNonNullElseGet(idle.poll(), () -> new YuvOnHost(from));
              converter.convertBand(from.region(0, y, width, rows), to.region(0, y, width, rows));
              idle.add(converter);
            });
  }

  private void convertBand(YuvPixels from, HostPixels to) {
    load(from);
    HostPixels row = HostPixels.view(rowBytes, to.width(), 1, to.rowBytes(), BGR_BYTES);
    IntBuffer rowAsWords = rowBytes.asIntBuffer();
    for (int y = 0; y < to.height(); y++) {
      convertRow(y);
      interleave(bgrWords[0], bgrWords[1], bgrWords[2], rowWords);
      rowAsWords.put(0, rowWords);
      row.copyTo(to.region(0, y, to.width(), 1));
    }
  }

  /** Copies the planes without gaps, and with room to read a word at the last sample. */
  private void load(YuvPixels next) {
    band = next;
    for (int i = 0; i < planes.length; i++) {
      HostPixels plane = band.planes().get(i);
      int bytes = plane.rowBytes() * plane.height() + Integer.BYTES - 1;
      if (planes[i].length < bytes) {
        planes[i] = new byte[bytes];
      }
      ByteBuffer copy = ByteBuffer.wrap(planes[i]);
      plane.copyTo(
          HostPixels.view(
              copy, plane.width(), plane.height(), plane.rowBytes(), plane.pixelBytes()));
    }
    // In every layout and turn, the samples of successive quads are equally far apart.
    ys.restart(lumaAt(QUAD, 0) - lumaAt(0, 0));
    us.restart(chromaAt(QUAD, 0) - chromaAt(0, 0));
    vs.restart(us.step);
    for (Chroma chroma : chromaOfPixel) {
      chroma.at = -1;
    }
  }

  private void convertRow(int y) {
    int rounding = 1 << (FRACTION_BITS - 1);
    Chroma chroma = chromaOfPixel[0];
    for (int x = 0; x < QUAD; x++) {
      int count = (band.width() + QUAD - 1 - x) / QUAD;
      ys.seek(lumaAt(x, y), count);
      ys.weigh(factors.luma(), rounding - factors.black() * factors.luma(), grey);
      if (x == 0 || chromaAt(x, y) != chroma.at) {
        chroma = chromaOfPixel[x];
        chroma.seek(chromaAt(x, y), count);
      }
      for (int channel = 0; channel < BGR_BYTES; channel++) {
        shiftIn(grey, chroma.shares[channel], bgrWords[(x * BGR_BYTES + channel) / Integer.BYTES]);
      }
    }
  }

  private int lumaAt(int x, int y) {
    return band.row(x, y) * band.planes().get(0).rowBytes()
        + band.column(x, y) * layout.lumaStep()
        + layout.yFirst();
  }

  private int chromaAt(int x, int y) {
    return (band.row(x, y) >> layout.shiftY()) * band.planes().get(layout.uPlane()).rowBytes()
        + (band.column(x, y) >> layout.shiftX()) * layout.chromaStep();
  }

  /** Makes one more channel each word's highest byte. Math.min and max would not be vectorised. */
  private static void shiftIn(int[] grey, int[] chroma, int[] words) {
    for (int quad = 0; quad < words.length; quad++) {
      int level = (grey[quad] + chroma[quad]) >> FRACTION_BITS;
      int clamped = (level & ~(level >> 31)) | ((255 - level) >> 31);
      words[quad] = words[quad] >>> 8 | clamped << 24;
    }
  }

  private static void interleave(int[] first, int[] second, int[] third, int[] words) {
    for (int quad = 0; quad < first.length; quad++) {
      words[3 * quad] = first[quad];
      words[3 * quad + 1] = second[quad];
      words[3 * quad + 2] = third[quad];
    }
  }

  /** One sample of each quad, in words that often hold the next pixels' samples too. */
  private final class Samples {
    private final int planeIndex;
    private final int[] words = new int[quads];
    private int step;
    private int wordsAt;
    private int wordCount;
    private int shift;

    Samples(int planeIndex) {
      this.planeIndex = planeIndex;
    }

    void restart(int newStep) {
      step = newStep;
      wordCount = 0;
    }

    /** Moves to this byte of the plane for the first quad. Only {@code count} quads have one. */
    void seek(int at, int count) {
      if (at < wordsAt || at >= wordsAt + Integer.BYTES || count > wordCount) {
        read(at, count);
        wordsAt = at;
        wordCount = count;
      }
      shift = (at - wordsAt) * Byte.SIZE;
    }

    private void read(int at, int count) {
      byte[] plane = planes[planeIndex];
      if (step == Integer.BYTES && count > 0) {
        ByteBuffer.wrap(plane).position(at).order(LITTLE_ENDIAN).asIntBuffer().get(words, 0, count);
        return;
      }
      for (int quad = 0; quad < count; quad++) {
        words[quad] = (int) WORDS.get(plane, at + quad * step);
      }
    }

    void weigh(int factor, int offset, int[] results) {
      int bits = shift;
      for (int quad = 0; quad < results.length; quad++) {
        results[quad] = (words[quad] >> bits & 0xff) * factor + offset;
      }
    }

    void addWeighted(int factor, int[] sums) {
      int bits = shift;
      for (int quad = 0; quad < sums.length; quad++) {
        sums[quad] += (words[quad] >> bits & 0xff) * factor;
      }
    }
  }

  /** What chroma adds to the blue, green and red of one pixel of each quad. */
  private final class Chroma {
    private static final int NEUTRAL = 128;

    private final int[][] shares = new int[BGR_BYTES][quads];
    private int at;

    void seek(int next, int count) {
      if (next == at) {
        return;
      }
      at = next;
      us.seek(at + layout.uFirst(), count);
      vs.seek(at + layout.vFirst(), count);
      us.weigh(factors.blueOfU(), -NEUTRAL * factors.blueOfU(), shares[0]);
      us.weigh(factors.greenOfU(), -NEUTRAL * (factors.greenOfU() + factors.greenOfV()), shares[1]);
      vs.addWeighted(factors.greenOfV(), shares[1]);
      vs.weigh(factors.redOfV(), -NEUTRAL * factors.redOfV(), shares[2]);
    }
  }
}
