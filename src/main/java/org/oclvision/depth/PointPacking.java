package org.oclvision.depth;

import static org.oclvision.depth.PointCloud.POSITION_BYTES;
import static org.oclvision.depth.PointCloud.Z_BYTE;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.oclvision.ChannelOrder;
import org.oclvision.HostImage;
import org.oclvision.internal.Bands;

/** Makes a cloud from an image of points, on several threads. */
final class PointPacking {
  private PointPacking() {}

  /**
   * Keeps the pixels whose z is not NaN. Both images are dense and in buffers, and show the same
   * view.
   */
  static PointCloud pack(HostImage xyz, @Nullable HostImage color) {
    int width = xyz.width();
    ByteBuffer positions = xyz.buffer();
    Bands bands = Bands.of(width, xyz.height());
    int[] firstPoints = new int[bands.count() + 1];
    bands.forEach(
        (band, y, rows) -> firstPoints[band + 1] = count(positions, y * width, (y + rows) * width));
    for (int band = 0; band < bands.count(); band++) {
      firstPoints[band + 1] += firstPoints[band];
    }
    int pointBytes = PointCloud.pointBytes(color != null);
    int bytes = Math.multiplyExact(firstPoints[bands.count()], pointBytes);
    ByteBuffer points = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    Palette palette = color == null ? null : new Palette(color, FrameSize.of(xyz));
    bands.forEach(
        (band, firstRow, rows) -> {
          int at = firstPoints[band] * pointBytes;
          for (int y = firstRow; y < firstRow + rows; y++) {
            at = putRow(points, at, positions, y, width, palette);
          }
        });
    return new PointCloud(points, color != null);
  }

  private static int count(ByteBuffer positions, int firstPixel, int endPixel) {
    int count = 0;
    for (int pixel = firstPixel; pixel < endPixel; pixel++) {
      count += Float.isNaN(positions.getFloat(pixel * POSITION_BYTES + Z_BYTE)) ? 0 : 1;
    }
    return count;
  }

  /** Returns the byte after the row's last point. */
  private static int putRow(
      ByteBuffer points,
      int start,
      ByteBuffer positions,
      int y,
      int width,
      @Nullable Palette palette) {
    int colorRow = palette == null ? 0 : palette.rowStart(y);
    int at = start;
    for (int x = 0, from = y * width * POSITION_BYTES; x < width; x++, from += POSITION_BYTES) {
      float z = positions.getFloat(from + Z_BYTE);
      if (!Float.isNaN(z)) {
        points.putFloat(at, positions.getFloat(from));
        points.putFloat(at + Float.BYTES, positions.getFloat(from + Float.BYTES));
        points.putFloat(at + Z_BYTE, z);
        if (palette != null) {
          points.putInt(at + POSITION_BYTES, palette.abgr(colorRow, x));
        }
        at += PointCloud.pointBytes(palette != null);
      }
    }
    return at;
  }

  /** Finds the colour under the centre of one of the registered image's pixels. */
  private static final class Palette {
    private final HostImage color;
    private final FrameSize registered;
    private final ByteBuffer samples;
    private final int[] columnStarts;
    private final int red;
    private final int green;
    private final int blue;

    Palette(HostImage color, FrameSize registered) {
      this.color = color;
      this.registered = registered;
      samples = color.buffer();
      ChannelOrder order = color.format().order();
      red = order.red();
      green = order.green();
      blue = order.blue();
      columnStarts = new int[registered.width()];
      Arrays.setAll(columnStarts, x -> under(x, registered.width(), color.width()) * order.count());
    }

    int rowStart(int y) {
      return under(y, registered.height(), color.height()) * color.rowStride();
    }

    int abgr(int rowStart, int x) {
      int pixel = rowStart + columnStarts[x];
      return 0xff000000
          | (samples.get(pixel + blue) & 0xff) << 16
          | (samples.get(pixel + green) & 0xff) << 8
          | (samples.get(pixel + red) & 0xff);
    }

    private static int under(int index, int size, int colorSize) {
      return (int) ((2L * index + 1) * colorSize / (2L * size));
    }
  }
}
