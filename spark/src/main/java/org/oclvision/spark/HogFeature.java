package org.oclvision.spark;

import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;

import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.hog.Detection;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;

/** Multi-scale detection, and its column. */
record HogFeature(Shipment model, HogSearch search)
    implements Feature<HogDetector, List<Detection>> {
  private record Detector(Shipment model) implements Recipe<HogDetector> {
    @Override
    public HogDetector build(Accelerator accelerator) {
      return HogDetector.create(accelerator, model.value(HogModel.class));
    }
  }

  @Override
  public Recipe<HogDetector> recipe() {
    return new Detector(model);
  }

  @Override
  public StructType fields() {
    StructType detection =
        new StructType()
            .add("x", IntegerType, false)
            .add("y", IntegerType, false)
            .add("width", IntegerType, false)
            .add("height", IntegerType, false)
            .add("score", DoubleType, false)
            .add("hits", IntegerType, false);
    return new StructType()
        .add("width", IntegerType)
        .add("height", IntegerType)
        .add("detections", createArrayType(detection, false));
  }

  @Override
  public List<Detection> run(HogDetector detector, HostImage image) {
    return detector.detect(image, search);
  }

  @Override
  public List<Object> values(HostImage image, List<Detection> boxes) {
    return List.of(image.width(), image.height(), boxes.stream().map(HogFeature::row).toArray());
  }

  private static Row row(Detection box) {
    return RowFactory.create(box.x(), box.y(), box.width(), box.height(), box.score(), box.hits());
  }
}
