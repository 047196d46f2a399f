package org.oclvision.internal;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.oclvision.YuvColors;

/**
 * Planes in host memory that read as dense rows of BGR.
 *
 * @param joined all the planes as rows of the first, if they follow each other without gaps
 * @param originX the stored pixel that is the top left one
 * @param acrossX where a step to the right leads in the stored frame; a step down is that turned
 *     clockwise
 */
public record YuvPixels(
    YuvPlanes layout,
    List<HostPixels> planes,
    @Nullable HostPixels joined,
    YuvColors colors,
    int width,
    int height,
    int originX,
    int originY,
    int acrossX,
    int acrossY)
    implements Pixels {
  public static final int BGR_BYTES = 3;

  @Override
  public int stride() {
    return rowBytes();
  }

  @Override
  public int pixelBytes() {
    return BGR_BYTES;
  }

  @Override
  public boolean overlaps(Pixels other) {
    return planes.stream().anyMatch(plane -> plane.overlaps(other));
  }

  @Override
  public void requireWritable() {
    throw new IllegalArgumentException("a YUV frame cannot be written; use a BGR image");
  }

  /** Crops the planes too, so that only the region is uploaded. */
  public YuvPixels region(int x, int y, int width, int height) {
    offsetOf(x, y, width, height);
    int firstColumn = column(x, y);
    int firstRow = row(x, y);
    int lastColumn = column(x + width - 1, y + height - 1);
    int lastRow = row(x + width - 1, y + height - 1);
    int left = Math.min(firstColumn, lastColumn) & ~layout.shiftX();
    int top = Math.min(firstRow, lastRow) & ~layout.shiftY();
    int columns = Math.max(firstColumn, lastColumn) + 1 - left;
    int rows = Math.max(firstRow, lastRow) + 1 - top;
    List<HostPixels> cropped = new ArrayList<>();
    for (int plane = 0; plane < planes.size(); plane++) {
      cropped.add(
          planes
              .get(plane)
              .region(
                  layout.columns(plane, left),
                  layout.rows(plane, top),
                  layout.columns(plane, columns),
                  layout.rows(plane, rows)));
    }
    return new YuvPixels(
        layout,
        cropped,
        null,
        colors,
        width,
        height,
        firstColumn - left,
        firstRow - top,
        acrossX,
        acrossY);
  }

  /** A quarter turn anticlockwise. */
  public YuvPixels turned() {
    int right = width - 1;
    return new YuvPixels(
        layout,
        planes,
        joined,
        colors,
        height,
        width,
        column(right, 0),
        row(right, 0),
        -acrossY,
        acrossX);
  }

  @Override
  public void copyTo(Pixels destination) {
    if (destination instanceof DevicePixels device) {
      Session session = device.memory().session();
      session.run("upload", call -> YuvKernel.of(session).convert(call, this, call.write(device)));
    } else {
      YuvOnHost.convert(this, (HostPixels) destination);
    }
  }

  int column(int x, int y) {
    return originX + x * acrossX - y * acrossY;
  }

  int row(int x, int y) {
    return originY + x * acrossY + y * acrossX;
  }
}
