package org.oclvision.warp;

import java.nio.IntBuffer;
import java.util.Arrays;
import org.oclvision.Lens;
import org.oclvision.PixelImage;

/** From destination pixels to source positions, as kernels/warp/mapping.h takes it. */
sealed interface Mapping {
  /** In the order of that file. */
  enum Kind {
    AFFINE,
    PERSPECTIVE,
    UNDISTORT,
    REMAP
  }

  Kind kind();

  void put(IntBuffer words);

  /** Whether neighbours in a destination row come from different source rows. */
  default boolean crossesRows() {
    return false;
  }

  /** Whether every position is the centre of a pixel. */
  default boolean landsOnPixels() {
    return false;
  }

  /** The matrix maps a destination of this size to the source. */
  static Mapping of(Matrix matrix, int width, int height) {
    if (matrix.isAffine()) {
      Affine affine = new Affine(Line.of(matrix, 0), Line.of(matrix, 1));
      if (affine.reach(width, height) < Affine.MAX_REACH) {
        return affine;
      }
    }
    return new Perspective(matrix);
  }

  /** One coordinate of an affine map. */
  record Line(double perColumn, double perRow, double start) {
    static Line of(Matrix matrix, int row) {
      double divisor = matrix.at(2, 2);
      return new Line(
          matrix.at(row, 0) / divisor, matrix.at(row, 1) / divisor, matrix.at(row, 2) / divisor);
    }

    boolean isWhole() {
      return perColumn % 1 == 0 && perRow % 1 == 0 && start % 1 == 0;
    }

    void put(IntBuffer words) {
      Fixed.of(perColumn).put(words);
      Fixed.of(perRow).put(words);
      Fixed.of(start).put(words);
    }

    double reach(int width, int height) {
      return Math.abs(perColumn) * width + Math.abs(perRow) * height + Math.abs(start);
    }
  }

  record Affine(Line x, Line y) implements Mapping {
    /** Keeps fixed-point positions, and their offsets in bytes, within 32 bits. */
    static final double MAX_REACH = 1 << 26;

    double reach(int width, int height) {
      return Math.max(x.reach(width, height), y.reach(width, height));
    }

    double sourcePixelsPerPixel() {
      return Math.abs(x.perColumn * y.perRow - x.perRow * y.perColumn);
    }

    @Override
    public Kind kind() {
      return Kind.AFFINE;
    }

    @Override
    public boolean crossesRows() {
      return Math.abs(y.perColumn) > 0.1;
    }

    @Override
    public boolean landsOnPixels() {
      return x.isWhole() && y.isWhole();
    }

    @Override
    public void put(IntBuffer words) {
      x.put(words);
      y.put(words);
    }

    /** Of a resize: the rows that each of its own reads in turn, with the edges replicated. */
    int[] rowsRead(int sourceHeight, int resultHeight, int taps) {
      Fixed perRow = Fixed.of(y.perRow);
      long start = Fixed.of(y.start).times(1) + (taps == 1 ? 1L << 31 : 0);
      int[] rows = new int[resultHeight * taps];
      for (int i = 0; i < rows.length; i++) {
        int firstTap = (int) ((start + perRow.times(i / taps)) >> 32) - (taps - 1) / 2;
        rows[i] = Math.max(0, Math.min(sourceHeight - 1, firstTap + i % taps));
      }
      return rows;
    }
  }

  record Perspective(Matrix matrix) implements Mapping {
    @Override
    public Kind kind() {
      return Kind.PERSPECTIVE;
    }

    @Override
    public boolean crossesRows() {
      return Math.abs(matrix.at(1, 0)) > 0.1 * Math.abs(matrix.at(2, 2));
    }

    @Override
    public void put(IntBuffer words) {
      Matrix withinFloats = matrix.rescaled();
      for (int i = 0; i < 9; i++) {
        putWide(words, withinFloats.at(i / 3, i % 3));
      }
    }
  }

  record Undistort(Lens real, Lens ideal) implements Mapping {
    @Override
    public Kind kind() {
      return Kind.UNDISTORT;
    }

    @Override
    public void put(IntBuffer words) {
      double[] terms = Arrays.copyOf(real.distortion(), 8);
      putWide(words, 1 / ideal.fx(), -ideal.cx() / ideal.fx());
      putWide(words, 1 / ideal.fy(), -ideal.cy() / ideal.fy());
      putWide(words, real.fx(), real.cx(), real.fy(), real.cy());
      putWide(words, terms[0], terms[1], terms[4], terms[5], terms[6], terms[7]);
      putWide(words, terms[2], terms[3]);
      words.put(Float.floatToIntBits((float) (real.foldRadius() * real.foldRadius())));
    }
  }

  /** The two are the same image if it holds both coordinates. */
  record Remap(PixelImage x, PixelImage y) implements Mapping {
    @Override
    public Kind kind() {
      return Kind.REMAP;
    }

    @Override
    public void put(IntBuffer words) {
      words.put(x.format().channels()).put(x.format().channels() - 1);
    }
  }

  private static void putWide(IntBuffer words, double... values) {
    for (double value : values) {
      float high = (float) value;
      words.put(Float.floatToIntBits(high)).put(Float.floatToIntBits((float) (value - high)));
    }
  }
}
