package org.oclvision.net.onnx;

import static org.oclvision.net.graph.LayerException.require;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.oclvision.BadFileException;
import org.oclvision.internal.MappedFiles;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Graph;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.ModelFiles;
import org.oclvision.net.graph.Value;
import org.oclvision.net.schema.Onnx;

/** Makes a graph of an ONNX file. */
public final class OnnxReader {
  private static final String DAMAGED = "it is cut off, damaged or not an ONNX model";

  /** Before this, broadcasting had other rules. */
  private static final int OLDEST_OPSET = 7;

  private final Graph.Builder builder = new Graph.Builder();
  private final Tensors tensors;
  private final long opset;

  private OnnxReader(Path file, long opset) {
    this.tensors = new Tensors(file);
    this.opset = opset;
  }

  /** Checks every layer and its weights. */
  public static Graph read(Path file) {
    try {
      Onnx.Model model = parse(file);
      require(model.hasGraph() && model.getOpsetImportCount() > 0, DAMAGED);
      long opset =
          model.getOpsetImportList().stream()
              .filter(set -> isStandard(set.getDomain()))
              .mapToLong(Onnx.OperatorSet::getVersion)
              .max()
              .orElse(OLDEST_OPSET);
      require(
          opset >= OLDEST_OPSET,
          "its opset is " + opset + ", and the oldest supported is " + OLDEST_OPSET);
      List<Path> files = new ArrayList<>(List.of(file));
      files.addAll(weightFiles(file, model.getGraph()));
      Graph graph =
          MappedFiles.read(files, () -> new OnnxReader(file, opset).build(model.getGraph()));
      graph.check();
      return graph;
    } catch (IOException e) {
      throw new BadFileException(file, DAMAGED, e);
    } catch (LayerException e) {
      throw new BadFileException(file, e.problem(), e);
    }
  }

  /** The files beside the model that its tensors name. */
  public static List<Path> weightFiles(Path file) {
    try {
      return weightFiles(file, parse(file).getGraph());
    } catch (IOException e) {
      throw new BadFileException(file, DAMAGED, e);
    } catch (LayerException e) {
      throw new BadFileException(file, e.problem(), e);
    }
  }

  private static List<Path> weightFiles(Path file, Onnx.Graph graph) {
    Stream<Onnx.Tensor> attributes =
        graph.getNodeList().stream()
            .flatMap(node -> node.getAttributeList().stream())
            .map(Onnx.Attribute::getT);
    return new Tensors(file)
        .filesOf(Stream.concat(graph.getInitializerList().stream(), attributes));
  }

  private static Onnx.Model parse(Path file) throws IOException {
    return Onnx.Model.parseFrom(ModelFiles.open(file, Onnx.Model.getDescriptor()));
  }

  private static boolean isStandard(String domain) {
    return domain.isEmpty() || domain.equals("ai.onnx");
  }

  private Graph build(Onnx.Graph graph) {
    Tensors.refuseUnknownFields(graph);
    graph.getInitializerList().forEach(this::addInitializer);
    // Older files list their weights among the inputs.
    List<Onnx.ValueInfo> inputs =
        graph.getInputList().stream().filter(input -> !builder.has(input.getName())).toList();
    inputs.forEach(input -> builder.input(input.getName(), sizesOf(input)));
    if (inputs.stream().allMatch(input -> sizesOf(input).indexOf(1L) == 0)) {
      builder.exportedForOneItem();
    }
    graph.getNodeList().forEach(this::addNode);
    builder.storedElements(tensors.decodedElements());
    return builder.build(
        graph.getOutputList().stream().map(Onnx.ValueInfo::getName).distinct().toList());
  }

  private static List<Long> sizesOf(Onnx.ValueInfo input) {
    Onnx.ValueInfo.TensorType type = input.getType().getTensorType();
    String subject = "the input \"" + input.getName() + "\"";
    require(DataType.isFloating(type.getElemType()), subject + " is not a tensor of floats");
    require(type.hasShape(), subject + " does not say how many axes it has");
    return type.getShape().getDimList().stream()
        .map(axis -> axis.getDimValue() > 0 ? axis.getDimValue() : Graph.OPEN)
        .toList();
  }

  private void addInitializer(Onnx.Tensor tensor) {
    String name = tensor.getName();
    try {
      Constant constant = tensors.decode(tensor);
      builder.layer(name, "weights", none -> List.of(Value.of(constant)), List.of(), List.of(name));
    } catch (LayerException e) {
      throw e.in(name, "weights");
    }
  }

  private void addNode(Onnx.Node stored) {
    List<String> outputs = stored.getOutputList();
    String name =
        stored.getName().isEmpty() && !outputs.isEmpty() ? outputs.get(0) : stored.getName();
    try {
      require(
          isStandard(stored.getDomain()), "the domain " + stored.getDomain() + " is not supported");
      Node node = new Node(stored, opset, tensors);
      Layer layer = Operators.create(node);
      node.refuseUnreadAttributes();
      builder.layer(
          name,
          stored.getOpType(),
          layer,
          stored.getInputList().stream().filter(input -> !input.isEmpty()).toList(),
          // Other operators' further outputs are masks, indices and statistics for training.
          stored.getOpType().equals("Split") ? outputs : outputs.stream().limit(1).toList());
    } catch (LayerException e) {
      throw e.in(name, stored.getOpType());
    }
  }
}
