package org.oclvision.depth;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Objects;
import org.oclvision.BadFileException;
import org.oclvision.internal.UserFiles;

/**
 * Points in metres in the colour camera's frame, in the reading order of the pixels that they came
 * from. Immutable.
 */
public final class PointCloud {
  static final int POSITION_BYTES = 3 * Float.BYTES;
  static final int Z_BYTE = 2 * Float.BYTES;
  private static final int COLOR_BYTES = 4;

  private final ByteBuffer points;
  private final boolean colored;

  PointCloud(ByteBuffer points, boolean colored) {
    this.points = points;
    this.colored = colored;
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

  static int pointBytes(boolean colored) {
    return POSITION_BYTES + (colored ? COLOR_BYTES : 0);
  }
}
