package org.oclvision.warp;

import java.io.Serializable;
import java.util.Arrays;

/** A projective map of the plane: 3x3, row by row. */
final class Matrix implements Serializable {
  private static final long serialVersionUID = 1;

  /** A determinant this small beside its terms is what rounding leaves of zero. */
  private static final double SINGULAR = 1e-14;

  private final double[] values;

  private Matrix(double... values) {
    this.values = values;
  }

  /** From six or nine values. */
  static Matrix of(double... given) {
    if (given.length != 6 && given.length != 9) {
      throw new IllegalArgumentException("a matrix has 6 or 9 values, not " + given.length);
    }
    double[] values = {0, 0, 0, 0, 0, 0, 0, 0, 1};
    System.arraycopy(given, 0, values, 0, given.length);
    Matrix matrix = new Matrix(values);
    if (!matrix.isFinite()) {
      throw new IllegalArgumentException("the matrix " + Arrays.toString(given) + " is not finite");
    }
    return matrix;
  }

  /** Turns anticlockwise on the screen, and takes one point to another. */
  static Matrix rotation(double degrees, double fromX, double fromY, double toX, double toY) {
    double cos = cos(degrees);
    double sin = sin(degrees);
    return new Matrix(
        cos,
        sin,
        toX - cos * fromX - sin * fromY,
        -sin,
        cos,
        toY + sin * fromX - cos * fromY,
        0,
        0,
        1);
  }

  /** Exact at right angles, so that those turns move pixels without changing them. */
  static double sin(double degrees) {
    double turned = Math.IEEEremainder(degrees, 360);
    double folded = Math.abs(turned) > 90 ? Math.copySign(180, turned) - turned : turned;
    return Math.sin(Math.toRadians(folded));
  }

  static double cos(double degrees) {
    return sin(90 - Math.IEEEremainder(degrees, 360));
  }

  double at(int row, int column) {
    return values[3 * row + column];
  }

  boolean isAffine() {
    return values[6] == 0 && values[7] == 0;
  }

  /** Any multiple of a matrix is the same map. This exact one has a bottom row of about 1. */
  Matrix rescaled() {
    double largest = Arrays.stream(values, 6, 9).map(Math::abs).max().orElseThrow();
    int exponent = Math.getExponent(largest);
    return new Matrix(Arrays.stream(values).map(value -> Math.scalb(value, -exponent)).toArray());
  }

  /** Refuses a singular matrix. */
  Matrix inverse() {
    Matrix same = rescaled();
    double[] inverse = new double[9];
    double determinant = 0;
    double terms = 0;
    for (int row = 0; row < 3; row++) {
      for (int column = 0; column < 3; column++) {
        double falling =
            same.at((row + 1) % 3, (column + 1) % 3) * same.at((row + 2) % 3, (column + 2) % 3);
        double rising =
            same.at((row + 1) % 3, (column + 2) % 3) * same.at((row + 2) % 3, (column + 1) % 3);
        inverse[3 * column + row] = falling - rising;
        if (row == 2) {
          determinant += same.at(row, column) * (falling - rising);
          terms += Math.abs(same.at(row, column)) * (Math.abs(falling) + Math.abs(rising));
        }
      }
    }
    for (int i = 0; i < inverse.length; i++) {
      inverse[i] /= determinant;
    }
    Matrix result = new Matrix(inverse);
    if (!(Math.abs(determinant) > SINGULAR * terms) || !result.isFinite()) {
      throw new IllegalArgumentException("the matrix " + Arrays.toString(values) + " is singular");
    }
    return result;
  }

  private boolean isFinite() {
    for (double value : values) {
      if (!Double.isFinite(value)) {
        return false;
      }
    }
    return true;
  }
}
