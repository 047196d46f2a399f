package org.oclvision.hog;

import java.io.Serializable;
import java.util.Objects;

/**
 * What a descriptor is made of, with the meaning that OpenCV's {@code HOGDescriptor} gives each
 * value. Sizes are in pixels. Start from {@link #builder()}, which has OpenCV's defaults.
 *
 * @param signedGradients whether the bins span 360 degrees rather than 180
 * @param gamma whether gradients are taken of the square roots of the samples
 * @param sigma of the Gaussian that weights a block's pixels
 * @param clip the ceiling of L2-Hys normalisation
 */
public record HogGeometry(
    Extent window,
    Extent block,
    Extent blockStride,
    Extent cell,
    int bins,
    boolean signedGradients,
    boolean gamma,
    double sigma,
    double clip)
    implements Serializable {
  private static final int MAX_WINDOW_SIDE = 4096;
  private static final int MAX_BLOCK_SIDE = 1024;
  private static final int MAX_BINS = 256;
  static final int MAX_DESCRIPTOR_LENGTH = 1 << 22;

  /** A width and a height, both positive. */
  public record Extent(int width, int height) implements Serializable {
    /** Checks that both are positive. */
    public Extent {
      if (width < 1 || height < 1) {
        throw new IllegalArgumentException("a size must be positive, not " + width + "x" + height);
      }
    }

    @Override
    public String toString() {
      return width + "x" + height;
    }
  }

  /** Checks that cells tile a block and blocks tile the window. */
  public HogGeometry {
    requireWithin(window, MAX_WINDOW_SIDE, "window");
    requireWithin(block, MAX_BLOCK_SIDE, "block");
    requireWithin(blockStride, MAX_BLOCK_SIDE, "block stride");
    require(
        block.width() % cell.width() == 0 && block.height() % cell.height() == 0,
        "cells of " + cell + " do not tile a block of " + block);
    int spareWidth = window.width() - block.width();
    int spareHeight = window.height() - block.height();
    require(
        spareWidth >= 0
            && spareHeight >= 0
            && spareWidth % blockStride.width() == 0
            && spareHeight % blockStride.height() == 0,
        "blocks of "
            + block
            + " at a stride of "
            + blockStride
            + " do not tile a window of "
            + window);
    require(bins >= 1 && bins <= MAX_BINS, "bins must be 1 to " + MAX_BINS + ", not " + bins);
    require(sigma > 0 && Double.isFinite(sigma), "sigma must be positive, not " + sigma);
    require(clip > 0 && Double.isFinite(clip), "clip must be positive, not " + clip);
    long length =
        (long) (spareWidth / blockStride.width() + 1)
            * (spareHeight / blockStride.height() + 1)
            * (block.width() / cell.width())
            * (block.height() / cell.height())
            * bins;
    require(
        length <= MAX_DESCRIPTOR_LENGTH,
        "a descriptor of " + length + " values is past the limit of " + MAX_DESCRIPTOR_LENGTH);
  }

  /** A 64x128 window, 16x16 blocks every 8 pixels, 8x8 cells, 9 unsigned bins, and gamma. */
  public static Builder builder() {
    return new Builder();
  }

  /** A builder that starts from these values. */
  public Builder toBuilder() {
    Builder builder = new Builder().bins(bins).signedGradients(signedGradients).gamma(gamma);
    builder.window = window;
    builder.block = block;
    builder.blockStride = blockStride;
    builder.cell = cell;
    return builder.sigma(sigma == usualSigma(block) ? 0 : sigma).clip(clip);
  }

  public int descriptorLength() {
    return blocksAcross() * blocksDown() * blockLength();
  }

  int blocksAcross() {
    return (window.width() - block.width()) / blockStride.width() + 1;
  }

  int blocksDown() {
    return (window.height() - block.height()) / blockStride.height() + 1;
  }

  /** The number of values in one block. */
  int blockLength() {
    return (block.width() / cell.width()) * (block.height() / cell.height()) * bins;
  }

  private static double usualSigma(Extent block) {
    return (block.width() + block.height()) / 8.0;
  }

  private static void requireWithin(Extent extent, int limit, String name) {
    Objects.requireNonNull(extent, name);
    require(
        extent.width() <= limit && extent.height() <= limit,
        "a " + name + " of " + extent + " is past the limit of " + limit + " a side");
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalArgumentException(problem);
    }
  }

  /** Not thread-safe. */
  public static final class Builder {
    private Extent window = new Extent(64, 128);
    private Extent block = new Extent(16, 16);
    private Extent blockStride = new Extent(8, 8);
    private Extent cell = new Extent(8, 8);
    private int bins = 9;
    private boolean signedGradients;
    private boolean gamma = true;
    private double sigma;
    private double clip = 0.2;

    private Builder() {}

    public Builder window(int width, int height) {
      window = new Extent(width, height);
      return this;
    }

    public Builder block(int width, int height) {
      block = new Extent(width, height);
      return this;
    }

    public Builder blockStride(int x, int y) {
      blockStride = new Extent(x, y);
      return this;
    }

    public Builder cell(int width, int height) {
      cell = new Extent(width, height);
      return this;
    }

    public Builder bins(int count) {
      bins = count;
      return this;
    }

    public Builder signedGradients(boolean signed) {
      signedGradients = signed;
      return this;
    }

    public Builder gamma(boolean on) {
      gamma = on;
      return this;
    }

    /** Zero or less, the default, means an eighth of the block's width plus its height. */
    public Builder sigma(double pixels) {
      sigma = pixels;
      return this;
    }

    public Builder clip(double ceiling) {
      clip = ceiling;
      return this;
    }

    /** Checks the values and makes the geometry. */
    public HogGeometry build() {
      double resolved = sigma <= 0 ? usualSigma(block) : sigma;
      return new HogGeometry(
          window, block, blockStride, cell, bins, signedGradients, gamma, resolved, clip);
    }
  }
}
