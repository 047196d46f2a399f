package org.oclvision.net.caffe;

import static org.oclvision.net.graph.LayerException.require;

import java.nio.file.Path;
import java.util.List;
import org.oclvision.BadFileException;
import org.oclvision.net.graph.Graph;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.schema.Prototxt;

/** Makes a graph of a .prototxt and its weights. */
public final class CaffeReader {
  private static final int LEGACY_RANK = 4;

  private CaffeReader() {}

  /** Checks every layer and its weights. */
  public static Graph read(Path prototxt, Path caffemodel) {
    PrototxtFile text = new PrototxtFile(prototxt);
    WeightsFile weights = new WeightsFile(caffemodel);
    Graph graph = build(text, prototxt, weights, caffemodel);
    weights.requireWhole();
    return graph;
  }

  /** Asks for the weights of every layer, at the declared input size. */
  public static Graph read(Path prototxt, Weights weights) {
    return build(new PrototxtFile(prototxt), prototxt, weights, prototxt);
  }

  private static Graph build(PrototxtFile text, Path prototxt, Weights weights, Path caffemodel) {
    try {
      Graph.Builder builder = new Graph.Builder();
      addOldInputs(builder, text.net());
      text.entries().forEach(entry -> add(builder, entry, weights));
      Graph graph = builder.build(builder.unread());
      graph.check();
      return graph;
    } catch (LayerException e) {
      Path file = e.fault() == LayerException.Fault.WEIGHTS ? caffemodel : prototxt;
      throw new BadFileException(file, e.problem(), e);
    }
  }

  private static void addOldInputs(Graph.Builder builder, Prototxt.NetOrBuilder net) {
    int inputs = net.getInputCount();
    require(
        net.getInputDimCount() == 0
            ? net.getInputShapeCount() == inputs
            : net.getInputShapeCount() == 0 && net.getInputDimCount() == inputs * LEGACY_RANK,
        "each input needs either one input_shape or four input_dim");
    for (int i = 0; i < inputs; i++) {
      builder.input(
          net.getInput(i),
          net.getInputShapeCount() > 0
              ? net.getInputShape(i).getDimList()
              : net.getInputDimList().subList(i * LEGACY_RANK, (i + 1) * LEGACY_RANK));
    }
  }

  private static void add(Graph.Builder builder, PrototxtFile.Entry entry, Weights weights) {
    Prototxt.Layer settings = entry.layer();
    try {
      if (settings.getType().equals("Input")) {
        refuseUnknownField(entry);
        addInputs(builder, settings);
      } else if (!settings.getType().equals("Silence")) {
        Layer layer = CaffeLayers.create(new Source(settings, weights));
        refuseUnknownField(entry);
        require(settings.getBottomCount() > 0, "it has no bottom");
        builder.layer(
            settings.getName(),
            settings.getType(),
            layer,
            settings.getBottomList(),
            settings.getTopList());
      }
    } catch (LayerException e) {
      throw e.in(settings.getName(), settings.getType());
    }
  }

  private static void refuseUnknownField(PrototxtFile.Entry entry) {
    require(entry.unknownField().isEmpty(), entry.unknownField().orElse(""));
  }

  private static void addInputs(Graph.Builder builder, Prototxt.Layer settings) {
    List<Prototxt.Dimensions> shapes = settings.getInputParam().getShapeList();
    require(
        shapes.size() == 1 || shapes.size() == settings.getTopCount(),
        "it needs one shape, or one for each top");
    for (int i = 0; i < settings.getTopCount(); i++) {
      builder.input(settings.getTop(i), shapes.get(i % shapes.size()).getDimList());
    }
  }
}
