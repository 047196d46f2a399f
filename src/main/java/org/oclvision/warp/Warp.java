package org.oclvision.warp;

import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.oclvision.Lens;
import org.oclvision.PixelImage;
import org.oclvision.SampleType;
import org.oclvision.warp.Geometry.Size;

/**
 * A transformation for a {@link Warper} to apply. Pixel centres are at whole numbers. Unless it is
 * told otherwise, a warp is linear, has a border of zeros and keeps the source's size. Immutable.
 */
public final class Warp implements Serializable {
  private static final long serialVersionUID = 1;

  private final Geometry geometry;
  private final Interpolation interpolation;
  private final Border border;
  private final @Nullable Size size;

  private Warp(Geometry geometry, Interpolation interpolation, Border border, @Nullable Size size) {
    this.geometry = geometry;
    this.interpolation = interpolation;
    this.border = border;
    this.size = size;
  }

  private static Warp of(Geometry geometry) {
    return new Warp(geometry, Interpolation.LINEAR, Border.ZERO, null);
  }

  /**
   * Maps the source to the destination, like OpenCV's {@code warpAffine} for six values and {@code
   * warpPerspective} for nine, given row by row.
   *
   * @throws IllegalArgumentException if the matrix is singular or not finite
   */
  public static Warp matrix(double... values) {
    return of(new Geometry.Projective(Matrix.of(values).inverse()));
  }

  /** Like {@link #matrix}, for one that maps the destination to the source. */
  public static Warp inverseMatrix(double... values) {
    Matrix matrix = Matrix.of(values);
    matrix.inverse(); // Refuses a singular one.
    return of(new Geometry.Projective(matrix));
  }

  /** Turns anticlockwise about the source's centre, ((W-1)/2, (H-1)/2). */
  public static Warp rotate(double degrees) {
    return of(new Geometry.Rotation(degrees, false));
  }

  /** Turns anticlockwise, onto the smallest canvas that holds the whole source. */
  public static Warp rotateToFit(double degrees) {
    return of(new Geometry.Rotation(degrees, true));
  }

  /**
   * Resizes as OpenCV does, with edges replicated. To shrink without aliasing, choose {@link
   * Interpolation#AREA}.
   */
  public static Warp resize(int width, int height) {
    return of(new Geometry.Resize(new Size(width, height))).border(Border.REPLICATE);
  }

  /**
   * Takes each pixel from the position that two one-channel float images give for it. They are read
   * at every use, so upload them once for a video. A position that is NaN lies outside.
   */
  public static Warp remap(PixelImage mapX, PixelImage mapY) {
    requireMap(mapX, 1);
    requireMap(mapY, 1);
    if (!Size.of(mapX).equals(Size.of(mapY))) {
      throw new IllegalArgumentException("the maps differ in size: " + mapX + " and " + mapY);
    }
    return of(new Geometry.Maps(mapX, mapY));
  }

  /** Like {@link #remap(PixelImage, PixelImage)}, with x and y as the two channels of one image. */
  public static Warp remap(PixelImage map) {
    requireMap(map, 2);
    return of(new Geometry.Maps(map, map));
  }

  /** Removes a lens's distortion, keeping its focal lengths and centre. */
  public static Warp undistort(Lens lens) {
    return undistort(lens, lens.withoutDistortion());
  }

  /**
   * Gives the picture that an ideal camera would have taken. Rays past the lens's {@link
   * Lens#foldRadius} lie outside the source.
   */
  public static Warp undistort(Lens lens, Lens ideal) {
    if (ideal.isDistorted()) {
      throw new IllegalArgumentException("the ideal camera must have no distortion: " + ideal);
    }
    return of(new Geometry.Undistortion(Objects.requireNonNull(lens, "lens"), ideal));
  }

  /** This warp with another filter. */
  public Warp interpolation(Interpolation filter) {
    if (filter == Interpolation.AREA && !(geometry instanceof Geometry.Resize)) {
      throw new IllegalArgumentException(
          "area interpolation is only for resizing; to shrink without aliasing, resize by area"
              + " first and then warp");
    }
    return new Warp(geometry, Objects.requireNonNull(filter, "interpolation"), border, size);
  }

  public Warp border(Border outside) {
    return new Warp(geometry, interpolation, Objects.requireNonNull(outside, "border"), size);
  }

  /** This warp on a canvas of another size, which crops or extends it at the right and bottom. */
  public Warp size(int width, int height) {
    if (geometry.fixesSize()) {
      throw new IllegalArgumentException("resizing, remapping and fitting choose their own size");
    }
    return new Warp(geometry, interpolation, border, new Size(width, height));
  }

  /** The width of the result for this source. */
  public int resultWidth(PixelImage source) {
    return resultOf(source).width();
  }

  public int resultHeight(PixelImage source) {
    return resultOf(source).height();
  }

  Interpolation interpolation() {
    return interpolation;
  }

  Border border() {
    return border;
  }

  /** Whether this is a resize that sees no border but the replicated one. */
  boolean isPlainResize() {
    return geometry instanceof Geometry.Resize
        && (border.replicates() || interpolation == Interpolation.AREA);
  }

  Mapping mapping(PixelImage source, PixelImage destination) {
    if (!destination.format().equals(source.format())) {
      throw new IllegalArgumentException(
          "the destination is " + destination.format() + ", and the source " + source.format());
    }
    Size result = Size.of(destination);
    if ((size != null || geometry.fixesSize()) && !result.equals(resultOf(source))) {
      throw new IllegalArgumentException(
          "the destination is " + result + ", and this warp makes " + resultOf(source));
    }
    return geometry.mapping(Size.of(source), result, interpolation);
  }

  private Size resultOf(PixelImage source) {
    return size != null ? size : geometry.resultOf(Size.of(source));
  }

  private static void requireMap(PixelImage map, int channels) {
    if (map.format().sampleType() != SampleType.FLOAT32 || map.format().channels() != channels) {
      throw new IllegalArgumentException(
          "this map must have " + channels + " float channel(s), not " + map.format());
    }
  }
}
