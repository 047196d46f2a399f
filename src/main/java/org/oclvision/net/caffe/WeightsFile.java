package org.oclvision.net.caffe;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.oclvision.BadFileException;
import org.oclvision.internal.Parallel;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.ModelFiles;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.schema.Caffemodel;

/** A .caffemodel. Weights go to layers by name; those of layers that nobody asks for are unused. */
public final class WeightsFile implements Weights {
  private static final String DAMAGED = "the file is cut off, damaged or not a .caffemodel";

  private record Stored(String name, List<Caffemodel.Blob> blobs) {}

  private final Path file;
  private final Map<String, List<Constant>> blobs = new HashMap<>();
  private final Set<String> ambiguous = new HashSet<>();
  private boolean damaged;

  /** Keeps what comes before any damage, so that the first layer without weights can be named. */
  WeightsFile(Path file) {
    this.file = file;
    Caffemodel.Net.Builder net = Caffemodel.Net.newBuilder();
    try {
      net.mergeFrom(ModelFiles.open(file, Caffemodel.Net.getDescriptor()));
    } catch (IOException e) {
      damaged = true;
    }
    List<Stored> layers = new ArrayList<>();
    net.getLayerList().forEach(it -> layers.add(new Stored(it.getName(), it.getBlobsList())));
    net.getLayersList().forEach(it -> layers.add(new Stored(it.getName(), it.getBlobsList())));
    Iterator<float[]> room = roomForAll(layers.stream().flatMap(it -> it.blobs.stream()).toList());
    layers.forEach(layer -> add(layer, room));
  }

  /** Reads a .binaryproto, which is one blob. */
  public static Constant readBlob(Path file) {
    try {
      Caffemodel.Blob blob =
          Caffemodel.Blob.parseFrom(ModelFiles.open(file, Caffemodel.Blob.getDescriptor()));
      LayerException.require(shapeOf(blob).count() > 0, "it holds no blob");
      return decode(blob, roomFor(blob));
    } catch (IOException e) {
      throw new BadFileException(file, "it is cut off, damaged or not a .binaryproto", e);
    } catch (LayerException e) {
      throw new BadFileException(file, e.problem(), e);
    }
  }

  void requireWhole() {
    if (damaged) {
      throw new BadFileException(file, DAMAGED);
    }
  }

  @Override
  public List<Constant> of(String layer, String kind, List<Shape> shapes) {
    List<Constant> stored = blobs.get(layer);
    if (stored == null) {
      throw LayerException.weights(
          "it has no weights; "
              + (damaged ? DAMAGED : "the file is cut off, or of another network"));
    }
    if (ambiguous.contains(layer)) {
      throw LayerException.weights("the file has weights for several layers of this name");
    }
    List<Shape> found = stored.stream().map(Constant::shape).toList();
    // Old files give every blob four axes.
    if (!raised(found).equals(raised(shapes))) {
      throw LayerException.weights("its weights are " + found + ", and it needs " + shapes);
    }
    List<Constant> weights = new ArrayList<>();
    stored.forEach(blob -> weights.add(blob.reshape(shapes.get(weights.size()))));
    return weights;
  }

  private static List<Shape> raised(List<Shape> shapes) {
    return shapes.stream().map(shape -> shape.raised(Shape.MAX_RANK)).toList();
  }

  /**
   * Most of the time goes to touching new pages of the heap, which threads can share. They must not
   * read the file: if that shrinks, the JVM's late error can end one outside its task.
   */
  private static Iterator<float[]> roomForAll(List<Caffemodel.Blob> blobs) {
    float[][] room = new float[blobs.size()][];
    Parallel.forEach(room.length, i -> room[i] = roomFor(blobs.get(i)));
    return List.of(room).iterator();
  }

  private static float[] roomFor(Caffemodel.Blob blob) {
    return new float[blob.getDataList().stream().mapToInt(ByteString::size).sum() / Float.BYTES];
  }

  private void add(Stored layer, Iterator<float[]> room) {
    try {
      List<Constant> decoded = new ArrayList<>();
      layer.blobs.forEach(blob -> decoded.add(decode(blob, room.next())));
      if (!decoded.isEmpty() && blobs.put(layer.name, decoded) != null) {
        ambiguous.add(layer.name);
      }
    } catch (LayerException e) {
      throw new BadFileException(file, e.in(layer.name, "weights").problem(), e);
    }
  }

  private static Constant decode(Caffemodel.Blob blob, float[] room) {
    if (blob.getDoubleDataCount() > 0) {
      return Constant.generate(Shape.of(blob.getDoubleDataCount()), blob::getDoubleData)
          .reshape(shapeOf(blob));
    }
    return Constant.of(
        shapeOf(blob), ModelFiles.floats(ByteString.copyFrom(blob.getDataList()), room));
  }

  private static Shape shapeOf(Caffemodel.Blob blob) {
    return blob.hasShape()
        ? Shape.of(blob.getShape().getDimList())
        : Shape.of(blob.getNum(), blob.getChannels(), blob.getHeight(), blob.getWidth());
  }
}
