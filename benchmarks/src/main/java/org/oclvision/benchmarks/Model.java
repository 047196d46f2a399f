package org.oclvision.benchmarks;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.oclvision.cli.bench.OpenCvDevice;
import org.oclvision.cli.bench.OpenCvNet;
import org.oclvision.cli.support.NetFiles;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.net.NetworkModel;
import org.oclvision.net.caffe.CaffeReader;
import org.oclvision.net.graph.Graph;
import org.oclvision.net.onnx.OnnxReader;
import org.oclvision.net.seeded.PoseNet;
import org.oclvision.net.seeded.SeededWeights;

/**
 * A network's files, which are found or written when they are first needed.
 *
 * @param outputs the layers whose results are wanted
 */
record Model(String name, Supplier<NetFiles> files, List<String> outputs) {
  private static final Map<String, NetworkModel> LAST_READ = new HashMap<>();

  static Model seeded(String name, Supplier<String> layers, String output) {
    Supplier<NetFiles> files =
        () -> {
          Path prototxt =
              Scenes.file(name + ".prototxt", file -> OutputFiles.writeText(file, layers.get()));
          return new NetFiles(
              Scenes.file(name + ".caffemodel", file -> SeededWeights.write(prototxt, file, 1)),
              prototxt);
        };
    return new Model(name, files, List.of(output));
  }

  static Model seeded(PoseNet net) {
    return seeded(net.name().toLowerCase(Locale.ROOT), net::prototxt, PoseNet.OUTPUT);
  }

  /** {@code stem} is below the test data's nets/, and has an ending only if that is .onnx. */
  static Model trained(String name, String stem, String... outputs) {
    Function<String, Path> file = ending -> Scenes.testData("nets/" + stem + ending);
    return new Model(
        name,
        () ->
            stem.endsWith(".onnx")
                ? new NetFiles(file.apply(""), null)
                : new NetFiles(file.apply(".caffemodel"), file.apply(".prototxt")),
        List.of(outputs));
  }

  NetworkModel read() {
    return files.get().read();
  }

  /** Saves reading a large model again for each of its cells. */
  NetworkModel cached() {
    LAST_READ.keySet().retainAll(Set.of(name));
    return LAST_READ.computeIfAbsent(name, unused -> read());
  }

  Graph graph() {
    NetFiles found = files.get();
    Path prototxt = found.prototxt();
    return prototxt == null
        ? OnnxReader.read(found.model())
        : CaffeReader.read(prototxt, found.model());
  }

  OpenCvNet inOpenCv(Scope scope, boolean onOpenCl) {
    if (onOpenCl) {
      OpenCvDevice.useForDnn(scope.device());
    }
    return new OpenCvNet(files.get(), onOpenCl);
  }

  String[] outputNames() {
    return outputs.toArray(String[]::new);
  }
}
