package org.oclvision.net.caffe;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.oclvision.BadFileException;
import org.oclvision.internal.Bands;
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
  private final Map<String, List<Constant>> blobs = new ConcurrentHashMap<>();
  private final Set<String> ambiguous = ConcurrentHashMap.newKeySet();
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
    // Most of the time goes to touching new pages of the heap, which threads can share.
    new Bands(layers.size(), 1).forEach((index, first, count) -> add(layers.get(index)));
  }

  /** Reads a .binaryproto, which is one blob. */
  public static Constant readBlob(Path file) {
    try {
      Caffemodel.Blob blob =
          Caffemodel.Blob.parseFrom(ModelFiles.open(file, Caffemodel.Blob.getDescriptor()));
      LayerException.require(shapeOf(blob).count() > 0, "it holds no blob");
      return decode(blob);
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

  private void add(Stored layer) {
    try {
      if (!layer.blobs.isEmpty()
          && blobs.put(layer.name, layer.blobs.stream().map(WeightsFile::decode).toList())
              != null) {
        ambiguous.add(layer.name);
      }
    } catch (LayerException e) {
      throw new BadFileException(file, e.in(layer.name, "weights").problem(), e);
    }
  }

  private static Constant decode(Caffemodel.Blob blob) {
    if (blob.getDoubleDataCount() > 0) {
      return Constant.generate(Shape.of(blob.getDoubleDataCount()), blob::getDoubleData)
          .reshape(shapeOf(blob));
    }
    return Constant.of(shapeOf(blob), ModelFiles.floats(ByteString.copyFrom(blob.getDataList())));
  }

  private static Shape shapeOf(Caffemodel.Blob blob) {
    return blob.hasShape()
        ? Shape.of(blob.getShape().getDimList())
        : Shape.of(blob.getNum(), blob.getChannels(), blob.getHeight(), blob.getWidth());
  }
}
