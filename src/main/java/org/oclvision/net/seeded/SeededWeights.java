package org.oclvision.net.seeded;

import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.oclvision.BadFileException;
import org.oclvision.internal.UserFiles;
import org.oclvision.net.caffe.CaffeReader;
import org.oclvision.net.caffe.Weights;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.schema.Caffemodel;

/** Random weights for any .prototxt, scaled so that values neither vanish nor overflow a half. */
public final class SeededWeights implements Weights {
  private final SplittableRandom random;
  private final Map<String, List<Constant>> made = new HashMap<>();
  private final Caffemodel.Net.Builder file = Caffemodel.Net.newBuilder();

  private SeededWeights(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Writes a .caffemodel that Caffe and OpenCV read too. */
  public static void write(Path prototxt, Path caffemodel, long seed) {
    SeededWeights weights = new SeededWeights(seed);
    CaffeReader.read(prototxt, weights);
    try {
      UserFiles.writeAtomically(caffemodel, weights.file.build()::writeTo);
    } catch (IOException e) {
      throw new BadFileException(caffemodel, e);
    }
  }

  @Override
  public List<Constant> of(String layer, String kind, List<Shape> shapes) {
    return made.computeIfAbsent(layer, name -> draw(name, kind, shapes));
  }

  private List<Constant> draw(String name, String kind, List<Shape> shapes) {
    Caffemodel.Layer.Builder layer = file.addLayerBuilder().setName(name).setType(kind);
    List<Constant> blobs = new ArrayList<>();
    for (Shape shape : shapes) {
      Constant blob = draw(kind, blobs.size(), shape);
      blobs.add(blob);
      ByteBuffer bytes = ByteBuffer.allocate(blob.count() * Float.BYTES);
      bytes.order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().put(blob.floats());
      Caffemodel.Blob.Builder stored = layer.addBlobsBuilder();
      stored.addData(UnsafeByteOperations.unsafeWrap(bytes.array()));
      // OpenCV cannot read a blob without axes.
      shape.raised(Math.max(1, shape.rank())).toList().forEach(stored.getShapeBuilder()::addDim);
    }
    return blobs;
  }

  private Constant draw(String kind, int index, Shape shape) {
    if (kind.equals("PReLU")) {
      return uniform(shape, 0.05, 0.3);
    }
    if (index == 0 && (kind.endsWith("onvolution") || kind.equals("InnerProduct"))) {
      // He's variance, 2 / inputs, which a ReLU halves again.
      double bound = Math.sqrt(6.0 / shape.count(1, shape.rank()));
      return uniform(shape, -bound, bound);
    }
    boolean multiplies = kind.equals("BatchNorm") ? index > 0 : index == 0 && !kind.equals("Bias");
    return multiplies ? uniform(shape, 0.5, 1.5) : uniform(shape, -0.1, 0.1);
  }

  private Constant uniform(Shape shape, double least, double most) {
    // Not Constant.generate, which would count these among the constants that a model computes.
    float[] values = new float[shape.count()];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) (least + (most - least) * random.nextDouble());
    }
    return Constant.of(shape, values);
  }
}
