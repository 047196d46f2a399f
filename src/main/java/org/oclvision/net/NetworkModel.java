package org.oclvision.net;

import java.nio.file.Path;
import java.util.List;
import org.oclvision.BadFileException;
import org.oclvision.internal.MappedFiles;
import org.oclvision.net.caffe.CaffeReader;
import org.oclvision.net.graph.Graph;
import org.oclvision.net.onnx.OnnxReader;

/** A network's layers and weights, checked and held on the host. Immutable. */
public final class NetworkModel {
  private final Graph graph;

  private NetworkModel(Graph graph) {
    this.graph = graph;
  }

  /**
   * Reads a Caffe model, in the current format or the older V1.
   *
   * @throws BadFileException that names the file, the layer and the cause
   */
  public static NetworkModel readCaffe(Path prototxt, Path caffemodel) {
    return new NetworkModel(
        MappedFiles.read(caffemodel, () -> CaffeReader.read(prototxt, caffemodel)));
  }

  /**
   * Reads an ONNX model, and any files of weights that it names in its folder.
   *
   * @throws BadFileException that names the file, the layer and the cause
   */
  public static NetworkModel readOnnx(Path file) {
    return new NetworkModel(MappedFiles.read(file, () -> OnnxReader.read(file)));
  }

  /**
   * The files of weights that an ONNX model names, which must travel with it. They need not exist.
   *
   * @throws BadFileException if the model is damaged, or names a file outside its folder
   */
  public static List<Path> onnxWeightFiles(Path file) {
    return MappedFiles.read(file, () -> OnnxReader.weightFiles(file));
  }

  public List<String> inputNames() {
    return graph.inputs().stream().map(Graph.Input::name).toList();
  }

  /** The shape that the file gives an input, with -1 for open sizes. Others may work too. */
  public List<Integer> declaredShape(String input) {
    int index = inputNames().indexOf(input);
    if (index < 0) {
      throw new IllegalArgumentException(
          "the network has no input \"" + input + "\"; it has " + inputNames());
    }
    return graph.inputs().get(index).sizes();
  }

  /** An ONNX model's outputs, or the tops of a Caffe model that no layer reads. */
  public List<String> outputNames() {
    return graph.outputs();
  }

  /** All that can be asked for. */
  public List<String> blobNames() {
    return graph.blobs();
  }

  Graph graph() {
    return graph;
  }
}
