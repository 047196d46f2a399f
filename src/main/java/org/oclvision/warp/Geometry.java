package org.oclvision.warp;

import java.io.Serializable;
import org.oclvision.Lens;
import org.oclvision.PixelImage;

/** The part of a warp that says what goes where. Much of it depends on the source's size. */
sealed interface Geometry extends Serializable {
  record Size(int width, int height) implements Serializable {
    static final int MAX_SIDE = 1 << 24;

    public Size {
      if (width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE) {
        throw new IllegalArgumentException(
            "a warp takes sides of 1 to " + MAX_SIDE + ", not " + width + "x" + height);
      }
    }

    static Size of(PixelImage image) {
      return new Size(image.width(), image.height());
    }

    @Override
    public String toString() {
      return width + "x" + height;
    }
  }

  Mapping mapping(Size source, Size result, Interpolation interpolation);

  default Size resultOf(Size source) {
    return source;
  }

  /** Whether the result must have the size of {@link #resultOf}. */
  default boolean fixesSize() {
    return false;
  }

  record Projective(Matrix toSource) implements Geometry {
    @Override
    public Mapping mapping(Size source, Size result, Interpolation interpolation) {
      return Mapping.of(toSource, result.width, result.height);
    }
  }

  record Rotation(double degrees, boolean fitted) implements Geometry {
    public Rotation {
      if (!Double.isFinite(degrees)) {
        throw new IllegalArgumentException("an angle must be finite, not " + degrees);
      }
    }

    @Override
    public Mapping mapping(Size source, Size result, Interpolation interpolation) {
      Size canvas = fitted ? result : source;
      Matrix back =
          Matrix.rotation(
              -degrees,
              (canvas.width - 1) / 2.0,
              (canvas.height - 1) / 2.0,
              (source.width - 1) / 2.0,
              (source.height - 1) / 2.0);
      return Mapping.of(back, result.width, result.height);
    }

    @Override
    public Size resultOf(Size source) {
      double cos = Math.abs(Matrix.cos(degrees));
      double sin = Math.abs(Matrix.sin(degrees));
      return fitted
          ? new Size(
              (int) Math.ceil(source.width * cos + source.height * sin - 1e-6),
              (int) Math.ceil(source.width * sin + source.height * cos - 1e-6))
          : source;
    }

    @Override
    public boolean fixesSize() {
      return fitted;
    }
  }

  record Resize(Size size) implements Geometry {
    @Override
    public Mapping mapping(Size source, Size result, Interpolation interpolation) {
      double across = (double) source.width / result.width;
      double down = (double) source.height / result.height;
      // OpenCV's nearest is floor(x * scale). Half of its smallest step keeps rounding out of that.
      boolean nearest = interpolation == Interpolation.NEAREST;
      return new Mapping.Affine(
          new Mapping.Line(across, 0, ((nearest ? 1.0 / result.width : across) - 1) / 2),
          new Mapping.Line(0, down, ((nearest ? 1.0 / result.height : down) - 1) / 2));
    }

    @Override
    public Size resultOf(Size source) {
      return size;
    }

    @Override
    public boolean fixesSize() {
      return true;
    }
  }

  record Undistortion(Lens real, Lens ideal) implements Geometry {
    @Override
    public Mapping mapping(Size source, Size result, Interpolation interpolation) {
      return new Mapping.Undistort(real, ideal);
    }
  }

  record Maps(PixelImage x, PixelImage y) implements Geometry {
    @Override
    public Mapping mapping(Size source, Size result, Interpolation interpolation) {
      return new Mapping.Remap(x, y);
    }

    @Override
    public Size resultOf(Size source) {
      return Size.of(x);
    }

    @Override
    public boolean fixesSize() {
      return true;
    }

    private Object writeReplace() {
      return new StoredMaps(x, y);
    }
  }
}
