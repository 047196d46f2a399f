package org.oclvision.depth;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.oclvision.BadFileException;
import org.oclvision.ChannelOrder;
import org.oclvision.HostImage;
import org.oclvision.internal.Bands;
import org.oclvision.internal.UserFiles;

/**
 * Points in metres in the colour camera's frame, in the reading order of the pixels that they came
 * from. Immutable.
 */
public final class PointCloud {
  private static final int POSITION_BYTES = 3 * Float.BYTES;
  private static final int Z_BYTE = 2 * Float.BYTES;
  private static final int COLOR_BYTES = 4;

  private final ByteBuffer points;
  private final boolean colored;

  private PointCloud(ByteBuffer points, boolean colored) {
    this.points = points;
    this.colored = colored;
  }

  /**
   * Keeps the pixels whose z is not NaN. Both images are dense and in buffers, and show the same
   * view.
   */
  static PointCloud of(HostImage xyz, @Nullable HostImage color) {
    int width = xyz.width();
    ByteBuffer positions = xyz.buffer();
    Bands bands = Bands.of(width, xyz.height());
    int[] firstPoints = new int[bands.count() + 1];
    bands.forEach(
        (band, y, rows) -> firstPoints[band + 1] = count(positions, y * width, (y + rows) * width));
    for (int band = 0; band < bands.count(); band++) {
      firstPoints[band + 1] += firstPoints[band];
    }
    int bytes = Math.multiplyExact(firstPoints[bands.count()], pointBytes(color != null));
    PointCloud cloud =
        new PointCloud(ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN), color != null);
    Palette palette = color == null ? null : new Palette(color, FrameSize.of(xyz));
    bands.forEach(
        (band, firstRow, rows) -> {
          int at = firstPoints[band] * cloud.pointBytes();
          for (int y = firstRow; y < firstRow + rows; y++) {
            at = cloud.putRow(at, positions, y, width, palette);
          }
        });
    return cloud;
  }

  private static int count(ByteBuffer positions, int firstPixel, int endPixel) {
    int count = 0;
    for (int pixel = firstPixel; pixel < endPixel; pixel++) {
      count += Float.isNaN(positions.getFloat(pixel * POSITION_BYTES + Z_BYTE)) ? 0 : 1;
    }
    return count;
  }

  /** Returns the byte after the row's last point. */
  private int putRow(int start, ByteBuffer positions, int y, int width, @Nullable Palette palette) {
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
        at += pointBytes();
      }
    }
    return at;
  }

  public int size() {
    return points.limit() / pointBytes();
  }

  public boolean isColored() {
    return colored;
  }

  /** 16 with colours, and 12 without. */
  public int pointBytes() {
    return pointBytes(colored);
  }

  /**
   * A read-only, little-endian view. Each point is the floats x, y and z and then, with colours,
   * the bytes red, green, blue and 255.
   */
  public ByteBuffer buffer() {
    return points.asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }

  public float x(int point) {
    return points.getFloat(startOf(point));
  }

  public float y(int point) {
    return points.getFloat(startOf(point) + Float.BYTES);
  }

  public float z(int point) {
    return points.getFloat(startOf(point) + Z_BYTE);
  }

  /** The colour as 0xRRGGBB; an IllegalStateException if the cloud has none. */
  public int rgb(int point) {
    if (!colored) {
      throw new IllegalStateException("the cloud has no colours");
    }
    return Integer.reverseBytes(points.getInt(startOf(point) + POSITION_BYTES)) >>> Byte.SIZE;
  }

  /** Writes a binary PLY file, whole or not at all. */
  public void writePly(Path file) {
    try {
      UserFiles.writeAtomically(file, this::writePly);
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }

  private void writePly(OutputStream out) throws IOException {
    StringBuilder header = new StringBuilder("ply\nformat binary_little_endian 1.0\n");
    header.append("element vertex ").append(size()).append('\n');
    header.append("property float x\nproperty float y\nproperty float z\n");
    if (colored) {
      header.append("property uchar red\nproperty uchar green\nproperty uchar blue\n");
      header.append("property uchar alpha\n");
    }
    out.write(header.append("end_header\n").toString().getBytes(StandardCharsets.US_ASCII));
    out.write(points.array(), points.arrayOffset(), points.limit());
  }

  private int startOf(int point) {
    return Objects.checkIndex(point, size()) * pointBytes();
  }

  private static int pointBytes(boolean colored) {
    return POSITION_BYTES + (colored ? COLOR_BYTES : 0);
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
