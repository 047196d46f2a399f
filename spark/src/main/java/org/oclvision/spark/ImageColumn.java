package org.oclvision.spark;

import static org.apache.spark.sql.functions.col;

import java.util.Arrays;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;
import org.oclvision.pose.PoseOptions;
import org.oclvision.warp.Warp;

/**
 * A DataFrame's column of image files: their bytes, or their paths on any Hadoop file system.
 * Immutable.
 *
 * <p>Each operation is lazy, keeps all rows and columns in their order, and adds one struct column.
 * For a bad file, that struct's {@code error} says why and its other fields are null. A failure of
 * the device or the file system fails the task, which Spark then runs again.
 */
public final class ImageColumn {
  private static final long DEFAULT_MAX_PIXELS = 1 << 26;
  private static final int DEFAULT_MAX_FILE_BYTES = 256 << 20;
  private static final int LARGEST_FILE_BYTES = 1 << 30;

  /** The user's columns, then the images. */
  private final Dataset<Row> rows;

  private final long maxPixels;
  private final int maxFileBytes;
  private final @Nullable String resultName;

  private ImageColumn(
      Dataset<Row> rows, long maxPixels, int maxFileBytes, @Nullable String resultName) {
    this.rows = rows;
    this.maxPixels = maxPixels;
    this.maxFileBytes = maxFileBytes;
    this.resultName = resultName;
  }

  /** A binary column holds the files themselves, and a string column their paths. */
  public static ImageColumn of(Dataset<?> table, String column) {
    return of(table, table.col(column));
  }

  /** As {@link #of(Dataset, String)}, for any expression. */
  public static ImageColumn of(Dataset<?> table, Column column) {
    Dataset<Row> rows = table.select(col("*"), column);
    DataType type = typeOfImages(rows);
    if (rows.columns().length != table.columns().length + 1
        || !(type.equals(DataTypes.BinaryType) || type.typeName().startsWith("string"))) {
      throw new IllegalArgumentException(
          "images are one column of binary files or of paths, but %s is %s"
              .formatted(column, type.simpleString()));
    }
    return new ImageColumn(rows, DEFAULT_MAX_PIXELS, DEFAULT_MAX_FILE_BYTES, null);
  }

  /** A larger image, or result of a warp, is an error. The default is 2^26, or 67 megapixels. */
  public ImageColumn maxPixels(long pixels) {
    if (pixels < 1) {
      throw new IllegalArgumentException("the most pixels must be positive, not " + pixels);
    }
    return new ImageColumn(rows, pixels, maxFileBytes, resultName);
  }

  /** A larger file is an error. The default is 256 MiB. */
  public ImageColumn maxFileBytes(int bytes) {
    if (bytes < 1 || bytes > LARGEST_FILE_BYTES) {
      throw new IllegalArgumentException("the most bytes must be 1 to 2^30, not " + bytes);
    }
    return new ImageColumn(rows, maxPixels, bytes, resultName);
  }

  /** Names the new column, in place of {@code hog}, {@code pose} or {@code warp}. */
  public ImageColumn into(String name) {
    return new ImageColumn(rows, maxPixels, maxFileBytes, name);
  }

  /** With {@link HogSearch#defaults()}. */
  public Dataset<Row> detect(HogModel model) {
    return detect(model, HogSearch.defaults());
  }

  /** Adds {@code hog}, with the fields {@code width, height, detections, error}. */
  public Dataset<Row> detect(HogModel model, HogSearch search) {
    return apply("hog", new HogFeature(Shipment.ofValue(rows.sparkSession(), model), search));
  }

  /** With {@link PoseOptions#defaults()}. */
  public Dataset<Row> estimatePoses(SparkPoseModel model) {
    return estimatePoses(model, PoseOptions.defaults());
  }

  /**
   * Adds {@code pose}, with the fields {@code width, height, layout, people, candidates, error},
   * and {@code heatmaps} if the options ask for them.
   */
  public Dataset<Row> estimatePoses(SparkPoseModel model, PoseOptions options) {
    return apply("pose", new PoseFeature(model.recipe(), options));
  }

  /** With PNG files as the results. */
  public Dataset<Row> warp(Warp warp) {
    return warp(warp, "png");
  }

  /**
   * Adds {@code warp}, with the fields {@code width, height, content, error}. Images keep their
   * depth and alpha.
   *
   * @param format of the files in {@code content}: png, tif, jpg, webp, bmp, pgm, ppm or pfm
   */
  public Dataset<Row> warp(Warp warp, String format) {
    return apply("warp", new WarpFeature(Shipment.ofValue(rows.sparkSession(), warp), format));
  }

  Dataset<Row> apply(String usualName, Feature<?, ?> feature) {
    String name = resultName == null ? usualName : resultName;
    StructType kept =
        new StructType(Arrays.copyOf(rows.schema().fields(), rows.columns().length - 1));
    if (Arrays.stream(kept.fieldNames()).anyMatch(name::equalsIgnoreCase)) {
      throw new IllegalArgumentException(
          "there is already a column \"" + name + "\"; name the new one with into(...)");
    }
    FileSource source =
        typeOfImages(rows).equals(DataTypes.BinaryType)
            ? new FileSource.Contents(maxFileBytes)
            : FileSource.Paths.of(rows.sparkSession(), maxFileBytes);
    StructType result = feature.fields().add("error", DataTypes.StringType);
    return rows.mapPartitions(
        new Pipeline.Plan(source, maxPixels, feature), Encoders.row(kept.add(name, result, false)));
  }

  private static DataType typeOfImages(Dataset<Row> rows) {
    return rows.schema().fields()[rows.columns().length - 1].dataType();
  }
}
