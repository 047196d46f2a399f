package org.oclvision.spark;

import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;

import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.opencv.ImageBytes;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;

/** A warp, and its column. The warp is shipped like a model, because it may hold maps. */
record WarpFeature(Shipment warp, String format) implements Feature<WarpFeature.Engine, HostImage> {
  record Engine(Warper warper, Warp warp) implements AutoCloseable {
    @Override
    public void close() {
      warper.close();
    }
  }

  private record Transformation(Shipment warp) implements Recipe<Engine> {
    @Override
    public Engine build(Accelerator accelerator) {
      Warp unpacked = warp.value(Warp.class);
      return new Engine(Warper.create(accelerator), unpacked);
    }
  }

  WarpFeature {
    if (!ImageBytes.extensions().contains(format)) {
      throw new IllegalArgumentException(
          "there is no format \"" + format + "\"; choose one of " + ImageBytes.extensions());
    }
  }

  @Override
  public Recipe<Engine> recipe() {
    return new Transformation(warp);
  }

  @Override
  public StructType fields() {
    return new StructType()
        .add("width", IntegerType)
        .add("height", IntegerType)
        .add("content", BinaryType);
  }

  @Override
  public HostImage decode(byte[] file, long maxPixels) {
    return ImageBytes.decode(file, maxPixels);
  }

  @Override
  public long admit(Engine engine, HostImage image, long maxPixels) {
    long pixels = (long) engine.warp.resultWidth(image) * engine.warp.resultHeight(image);
    if (pixels > maxPixels) {
      throw new IllegalArgumentException(
          "the result would have " + pixels + " pixels, past the limit of " + maxPixels);
    }
    return pixels * image.format().bytesPerPixel();
  }

  @Override
  public HostImage run(Engine engine, HostImage image) {
    return engine.warper.apply(engine.warp, image);
  }

  @Override
  public List<Object> values(HostImage image, HostImage result) {
    return List.of(result.width(), result.height(), ImageBytes.encode(result, format));
  }
}
