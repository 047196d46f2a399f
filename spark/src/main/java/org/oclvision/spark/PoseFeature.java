package org.oclvision.spark;

import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StructType;
import org.oclvision.HostImage;
import org.oclvision.pose.Keypoint;
import org.oclvision.pose.PoseAnalysis;
import org.oclvision.pose.PoseEstimator;
import org.oclvision.pose.PoseOptions;

/** Pose estimation, and its column. */
record PoseFeature(Recipe<PoseEstimator> recipe, PoseOptions options)
    implements Feature<PoseEstimator, PoseAnalysis> {
  @Override
  public StructType fields() {
    ArrayType keypoints =
        createArrayType(
            new StructType()
                .add("part", StringType, false)
                .add("x", FloatType, false)
                .add("y", FloatType, false)
                .add("score", FloatType, false),
            false);
    StructType person =
        new StructType().add("score", FloatType, false).add("keypoints", keypoints, false);
    StructType heatmaps =
        new StructType()
            .add("width", IntegerType, false)
            .add("height", IntegerType, false)
            .add("pixelSize", DoubleType, false)
            .add("channels", createArrayType(createArrayType(FloatType, false), false), false);
    StructType fields =
        new StructType()
            .add("width", IntegerType)
            .add("height", IntegerType)
            .add("layout", StringType)
            .add("people", createArrayType(person, false))
            .add("candidates", keypoints);
    return options.heatmaps() ? fields.add("heatmaps", heatmaps) : fields;
  }

  @Override
  public PoseAnalysis run(PoseEstimator estimator, HostImage image) {
    return estimator.analyze(image, options);
  }

  @Override
  public List<Object> values(HostImage image, PoseAnalysis found) {
    List<Object> values = new ArrayList<>(List.of(image.width(), image.height()));
    values.add(found.layout().name());
    values.add(
        found.people().stream()
            .map(person -> RowFactory.create(person.score(), rows(person.keypoints())))
            .toArray());
    values.add(rows(found.candidates()));
    if (options.heatmaps()) {
      Object[] channels = found.heatmaps().stream().map(HostImage::toFloatArray).toArray();
      values.add(
          RowFactory.create(found.netWidth(), found.netHeight(), found.pixelSize(), channels));
    }
    return values;
  }

  private static Row[] rows(List<Keypoint> points) {
    return points.stream()
        .map(point -> RowFactory.create(point.part().name(), point.x(), point.y(), point.score()))
        .toArray(Row[]::new);
  }
}
