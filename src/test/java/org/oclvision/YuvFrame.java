package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Random samples that can be stored in a layout, and their colours in float64. */
final class YuvFrame {
  private final int width;
  private final int height;
  private final YuvLayout layout;
  private final int shareX;
  private final int shareY;
  private final byte[][] y;
  private final byte[][] u;
  private final byte[][] v;

  YuvFrame(int width, int height, YuvLayout layout) {
    this.width = width;
    this.height = height;
    this.layout = layout;
    shareX = layout == YuvLayout.I444 ? 1 : 2;
    shareY = List.of(YuvLayout.NV12, YuvLayout.NV21, YuvLayout.I420).contains(layout) ? 2 : 1;
    Random random = new Random(width * 1000L + height);
    y = noise(random, width, height);
    u = noise(random, (width + shareX - 1) / shareX, (height + shareY - 1) / shareY);
    v = noise(random, u[0].length, u.length);
  }

  /** The planes without gaps. */
  byte[] bytes() {
    return inOneArray(0, 0);
  }

  /** The planes one after the other, with gaps after their rows. */
  byte[] inOneArray(int firstGap, int otherGaps) {
    ByteBuffer all = ByteBuffer.allocate(4 * (width + 1 + firstGap + otherGaps) * height);
    List<byte[][]> planes = planes();
    for (int plane = 0; plane < planes.size(); plane++) {
      for (byte[] row : planes.get(plane)) {
        all.put(row).put(new byte[plane == 0 ? firstGap : otherGaps]);
      }
    }
    return Arrays.copyOf(all.array(), all.position());
  }

  /** Direct buffers that start at odd addresses, have odd gaps, and end with their last sample. */
  YuvImage inSeparatePlanes(YuvColors colors) {
    List<ByteBuffer> buffers = new ArrayList<>();
    int[] strides = new int[layout.planes()];
    for (byte[][] rows : planes()) {
      int stride = rows[0].length + 3 + 2 * buffers.size();
      ByteBuffer buffer =
          ByteBuffer.allocateDirect(1 + (rows.length - 1) * stride + rows[0].length);
      for (int row = 0; row < rows.length; row++) {
        buffer.put(1 + row * stride, rows[row]);
      }
      strides[buffers.size()] = stride;
      buffers.add(buffer.position(1));
    }
    return YuvImage.ofPlanes(buffers, strides, width, height, layout, colors);
  }

  /** Every sample is the float64 value rounded, or within 0.001 of a tie. */
  void assertConverted(HostImage bgr, YuvColors colors) {
    byte[] found = bgr.toByteArray();
    assertThat(found).hasSize(3 * width * height);
    double worst = 0;
    for (int pixel = 0; pixel < width * height; pixel++) {
      double[] exact = exactBgr(pixel % width, pixel / width, colors);
      for (int channel = 0; channel < 3; channel++) {
        double clamped = Math.max(0, Math.min(255, 255 * exact[channel]));
        worst = Math.max(worst, Math.abs((found[3 * pixel + channel] & 0xff) - clamped));
      }
    }
    assertThat(worst).as("%sx%s %s %s", width, height, layout, colors).isLessThan(0.501);
  }

  /** Solves the standards' equations for luma and the two colour differences. */
  private double[] exactBgr(int column, int row, YuvColors colors) {
    boolean full = colors.name().endsWith("FULL");
    String standard = colors.name().replaceAll("_.*", "");
    double kr = standard.equals("BT601") ? 0.299 : standard.equals("BT709") ? 0.2126 : 0.2627;
    double kb = standard.equals("BT601") ? 0.114 : standard.equals("BT709") ? 0.0722 : 0.0593;
    double luma = ((y[row][column] & 0xff) - (full ? 0 : 16)) / (full ? 255.0 : 219.0);
    double pb = ((u[row / shareY][column / shareX] & 0xff) - 128) / (full ? 255.0 : 224.0);
    double pr = ((v[row / shareY][column / shareX] & 0xff) - 128) / (full ? 255.0 : 224.0);
    double blue = luma + 2 * (1 - kb) * pb;
    double red = luma + 2 * (1 - kr) * pr;
    return new double[] {blue, (luma - kr * red - kb * blue) / (1 - kr - kb), red};
  }

  private List<byte[][]> planes() {
    return switch (layout) {
      case NV12 -> List.of(y, inTurn(u, v));
      case NV21 -> List.of(y, inTurn(v, u));
      case I420, I422, I444 -> List.of(y, u, v);
      case YUYV -> List.<byte[][]>of(inTurn(y, inTurn(u, v)));
      case UYVY -> List.<byte[][]>of(inTurn(inTurn(u, v), y));
    };
  }

  private static byte[][] inTurn(byte[][] first, byte[][] second) {
    byte[][] rows = new byte[first.length][2 * Math.max(first[0].length, second[0].length)];
    for (int row = 0; row < rows.length; row++) {
      for (int i = 0; i < rows[row].length; i++) {
        byte[] source = i % 2 == 0 ? first[row] : second[row];
        rows[row][i] = i / 2 < source.length ? source[i / 2] : 0;
      }
    }
    return rows;
  }

  private static byte[][] noise(Random random, int columns, int rows) {
    byte[][] samples = new byte[rows][columns];
    Arrays.stream(samples).forEach(random::nextBytes);
    return samples;
  }
}
