package org.oclvision.hog;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.oclvision.hog.HogGeometry.Extent;

/** Where the windows of one call are. They are numbered level by level, and then row by row. */
final class WindowLayout {
  private static final int MAX_IMAGE_SIDE = 1 << 20;
  private static final int MAX_LEVELS = 4096;
  private static final int MAX_WINDOWS = 2_000_000_000;

  /** All that a layout depends on besides the geometry. */
  record Request(int width, int height, Windows windows, double scale, int levels) {}

  /** Windows at equal distances along one axis of a level that is {@code size} pixels long. */
  record Axis(int size, int padding, int start, int stride, int count) {
    int positionOf(int index) {
      return start + index * stride;
    }
  }

  /** The windows of one level, or one listed window. */
  record Grid(double scale, Axis x, Axis y, int firstWindow) {
    int endWindow() {
      return firstWindow + x.count * y.count;
    }

    Windows.Corner cornerOf(int window) {
      int index = window - firstWindow;
      return new Windows.Corner(x.positionOf(index % x.count), y.positionOf(index / x.count));
    }
  }

  private final Request request;
  private final Extent window;
  private final Extent stride;
  private final int paddingX;
  private final int paddingY;
  private final List<Grid> grids = new ArrayList<>();
  private int count;

  WindowLayout(HogGeometry geometry, Request request) {
    if (request.width > MAX_IMAGE_SIDE || request.height > MAX_IMAGE_SIDE) {
      throw new IllegalArgumentException(
          "an image of %sx%s is past HOG's limit of %s a side"
              .formatted(request.width, request.height, MAX_IMAGE_SIDE));
    }
    this.request = request;
    window = geometry.window();
    stride = request.windows.stride(geometry);
    Extent blockStride = geometry.blockStride();
    paddingX = rounded(request.windows.paddingX(), gcd(stride.width(), blockStride.width()));
    paddingY = rounded(request.windows.paddingY(), gcd(stride.height(), blockStride.height()));
    List<Windows.Corner> corners = request.windows.corners();
    if (corners == null) {
      addPyramid();
    } else {
      corners.forEach(this::addListed);
    }
  }

  Request request() {
    return request;
  }

  List<Grid> grids() {
    return grids;
  }

  int count() {
    return count;
  }

  Grid gridOf(int number) {
    int low = 0;
    int high = grids.size() - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (grids.get(middle).firstWindow <= number) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return grids.get(low);
  }

  static int gcd(int a, int b) {
    return BigInteger.valueOf(a).gcd(BigInteger.valueOf(b)).intValue();
  }

  /** OpenCV's bit mask. It gives a multiple only of a power of two, but never less than asked. */
  private static int rounded(int padding, int unit) {
    return (padding + unit - 1) & -unit;
  }

  private void addPyramid() {
    double scale = 1;
    for (int level = 0; level < request.levels; level++, scale *= request.scale) {
      int width = (int) Math.rint(request.width / scale);
      int height = (int) Math.rint(request.height / scale);
      // Only the image itself may need its padding to hold a window.
      if (level > 0 && (scale == 1 || width < window.width() || height < window.height())) {
        return;
      }
      if (level == MAX_LEVELS) {
        throw new IllegalArgumentException(
            "a scale of %s is past the limit of %s levels".formatted(request.scale, MAX_LEVELS));
      }
      add(
          scale,
          filled(width, paddingX, window.width(), stride.width()),
          filled(height, paddingY, window.height(), stride.height()));
    }
  }

  private static Axis filled(int size, int padding, int window, int stride) {
    int spare = size + 2 * padding - window;
    return new Axis(size, padding, -padding, stride, spare < 0 ? 0 : spare / stride + 1);
  }

  private void addListed(Windows.Corner corner) {
    if (corner.x() < -paddingX
        || corner.y() < -paddingY
        || corner.x() > request.width + paddingX - window.width()
        || corner.y() > request.height + paddingY - window.height()) {
      throw new IllegalArgumentException(
          "a window of %s at (%s, %s) is not inside an image of %sx%s padded by %sx%s"
              .formatted(
                  window,
                  corner.x(),
                  corner.y(),
                  request.width,
                  request.height,
                  paddingX,
                  paddingY));
    }
    add(
        1,
        new Axis(request.width, paddingX, corner.x(), stride.width(), 1),
        new Axis(request.height, paddingY, corner.y(), stride.height(), 1));
  }

  private void add(double scale, Axis x, Axis y) {
    long windows = (long) x.count * y.count;
    if (count + windows > MAX_WINDOWS) {
      throw new IllegalArgumentException(
          "the search is past the limit of " + MAX_WINDOWS + " windows; use a larger stride");
    }
    if (windows > 0) {
      grids.add(new Grid(scale, x, y, count));
      count += (int) windows;
    }
  }
}
