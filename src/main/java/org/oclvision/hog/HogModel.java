package org.oclvision.hog;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import org.oclvision.BadFileException;

/**
 * A linear SVM and the descriptor that it was trained on. A window's score is {@code bias + weights
 * · descriptor}. Immutable, and tied to no device.
 */
public final class HogModel implements Serializable {
  private static final long serialVersionUID = 1;

  static final int DEFAULT_LEVELS = 64;

  private final HogGeometry geometry;
  private final float[] weights;
  private final double bias;
  private final int levels;

  private HogModel(HogGeometry geometry, float[] weights, double bias, int levels) {
    this.geometry = geometry;
    this.weights = weights;
    this.bias = bias;
    this.levels = levels;
  }

  /** OpenCV's default people detector: a 64x128 window, with gamma. */
  public static HogModel people() {
    return builtIn("people.f32", HogGeometry.builder().build());
  }

  /** OpenCV's Daimler people detector: a 48x96 window, without gamma as in OpenCV's sample. */
  public static HogModel daimler() {
    return builtIn("daimler.f32", HogGeometry.builder().window(48, 96).gamma(false).build());
  }

  /**
   * A model from what OpenCV's {@code setSVMDetector} takes. The array is copied.
   *
   * @param weightsWithOptionalBias one weight per descriptor value, then the bias unless it is zero
   * @throws IllegalArgumentException if the length does not fit or a value is not finite
   */
  public static HogModel of(HogGeometry geometry, float[] weightsWithOptionalBias) {
    return of(geometry, weightsWithOptionalBias, DEFAULT_LEVELS);
  }

  static HogModel of(HogGeometry geometry, float[] values, int levels) {
    int length = geometry.descriptorLength();
    if (values.length != length && values.length != length + 1) {
      throw new IllegalArgumentException(
          "a %s window with this geometry takes %s weights and an optional bias, not %s values"
              .formatted(geometry.window(), length, values.length));
    }
    for (int i = 0; i < values.length; i++) {
      if (!Float.isFinite(values[i])) {
        throw new IllegalArgumentException("the coefficient at index " + i + " is " + values[i]);
      }
    }
    double bias = values.length > length ? values[length] : 0;
    return new HogModel(geometry, Arrays.copyOf(values, length), bias, levels);
  }

  /**
   * Reads a file saved by OpenCV's {@code HOGDescriptor}, in YAML or XML.
   *
   * @throws BadFileException if it cannot be used. That includes an SVM file or a list of numbers,
   *     which record no geometry; the message then names window sizes that fit.
   */
  public static HogModel read(Path file) {
    return DetectorFile.read(file).model();
  }

  /**
   * Reads a linear {@code cv::ml::SVM} file, a list of numbers or a {@code HOGDescriptor} file. Of
   * a classifier's two labels, the larger is the object.
   *
   * @param geometry the one used in training
   * @throws BadFileException if it cannot be used, does not fit the geometry or records another
   */
  public static HogModel read(Path file, HogGeometry geometry) {
    return DetectorFile.read(file).model(geometry);
  }

  /**
   * As {@link #read(Path, HogGeometry)}, given the window alone. The rest of the geometry is the
   * file's if it records one, and otherwise that of {@link HogGeometry#builder()}, which has gamma.
   *
   * @throws IllegalArgumentException if the default blocks are needed and do not tile the window
   */
  public static HogModel read(Path file, HogGeometry.Extent window) {
    return DetectorFile.read(file).model(window);
  }

  public HogGeometry geometry() {
    return geometry;
  }

  /** A copy of the weights, in OpenCV's descriptor order and without the bias. */
  public float[] weights() {
    return weights.clone();
  }

  public double bias() {
    return bias;
  }

  /** The most pyramid levels to search: a detector file's {@code nlevels}, otherwise 64. */
  public int levels() {
    return levels;
  }

  /** The same model with gamma correction switched on or off. */
  public HogModel withGamma(boolean on) {
    return new HogModel(geometry.toBuilder().gamma(on).build(), weights, bias, levels);
  }

  @Override
  public String toString() {
    return "HogModel[" + geometry.window() + ", " + weights.length + " weights, bias " + bias + "]";
  }

  static float[] toFloats(double[] values) {
    float[] floats = new float[values.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) values[i];
    }
    return floats;
  }

  /** The resources hold big-endian floats: the weights, then the bias. */
  private static HogModel builtIn(String resource, HogGeometry geometry) {
    try (InputStream in = HogModel.class.getResourceAsStream(resource)) {
      byte[] bytes = Objects.requireNonNull(in, resource + " is not in the jar").readAllBytes();
      float[] values = new float[bytes.length / Float.BYTES];
      ByteBuffer.wrap(bytes).asFloatBuffer().get(values);
      return of(geometry, values);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
