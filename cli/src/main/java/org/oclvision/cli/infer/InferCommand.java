package org.oclvision.cli.infer;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.BadFileException;
import org.oclvision.StageTimings;
import org.oclvision.cli.support.Command;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.Inputs;
import org.oclvision.cli.support.Json;
import org.oclvision.cli.support.NetFiles;
import org.oclvision.cli.support.NetPrecision;
import org.oclvision.cli.support.NetValues;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Table;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.Units;
import org.oclvision.cli.support.UsageException;
import org.oclvision.net.Blob;
import org.oclvision.net.Network;
import org.oclvision.net.NetworkModel;
import org.oclvision.net.NetworkOutputs;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.Value;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a network from files to files. */
@CommandLine.Command(
    name = "infer",
    description = "Runs a Caffe or ONNX network, and saves blobs as .npy files.")
public final class InferCommand implements Command {
  @Option(
      names = "--model",
      paramLabel = "FILE",
      required = true,
      description = "An .onnx or a .caffemodel.")
  Path modelFile = Path.of("");

  @Option(names = "--prototxt", paramLabel = "FILE", description = "The layers of a Caffe model.")
  @Nullable Path prototxt;

  @Option(
      names = "--input",
      paramLabel = "FILE",
      required = true,
      arity = "1..*",
      description =
          "A .npy file or an image for each of the model's inputs. Several for one input are a batch.")
  List<Path> inputFiles = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.npy",
      required = true,
      description = "Once for each blob.")
  List<Path> outputFiles = new ArrayList<>();

  @Option(
      names = "--blob",
      paramLabel = "NAME",
      description = "A Caffe top or an ONNX value to save. Default: the model's outputs.")
  List<String> blobs = new ArrayList<>();

  @Option(
      names = "--precision",
      paramLabel = "NAME",
      description = "fp32 or fp16. Default: ${DEFAULT-VALUE}.")
  NetPrecision precision = NetPrecision.FP32;

  @Option(names = "--profile", description = "Prints each layer's time to standard error.")
  boolean profile;

  @Mixin ImageInputOptions images = new ImageInputOptions();

  @Mixin DeviceOptions deviceOptions = new DeviceOptions();

  private record Line(String blob, List<Integer> shape, String file) {}

  @Override
  public void run(Terminal terminal) {
    if (images.areGiven() && inputFiles.stream().allMatch(InferCommand::isArray)) {
      throw new UsageException(
          "--size, --mean, --scale and --channels apply to images, not to .npy files");
    }
    NetFiles modelFiles = new NetFiles(modelFile, prototxt);
    OutputFiles names =
        new OutputFiles(inputFiles)
            .alsoReading(modelFiles.all())
            .alsoReading(images.meanFile().stream().toList());
    outputFiles.forEach(names::claim);
    NetworkModel model = modelFiles.read();
    List<String> wanted = blobs.isEmpty() ? model.outputNames() : blobs;
    if (wanted.size() != outputFiles.size()) {
      throw new UsageException("give one -o for each of " + wanted + ", or choose with --blob");
    }
    Map<String, Constant> arrays = readInputs(model);
    try (Accelerator accelerator = deviceOptions.open(terminal);
        Network network = Network.create(accelerator, model, precision.value())) {
      Map<String, Blob> inputs = new LinkedHashMap<>();
      arrays.forEach((name, array) -> inputs.put(name, NetValues.upload(accelerator, array)));
      NetworkOutputs outputs = network.forward(inputs, wanted.toArray(String[]::new));
      for (int i = 0; i < wanted.size(); i++) {
        Blob blob = outputs.blob(wanted.get(i));
        NpyFiles.write(outputFiles.get(i), blob.shape(), blob.toArray());
        terminal.result(
            Json.line(new Line(wanted.get(i), blob.shape(), outputFiles.get(i).toString())));
      }
      if (profile) {
        terminal.note(table(accelerator.time(() -> network.forwardInto(inputs, outputs.asMap()))));
      }
    }
  }

  private Map<String, Constant> readInputs(NetworkModel model) {
    List<String> names = model.inputNames();
    if (names.size() > 1 && names.size() != inputFiles.size()) {
      throw new UsageException("give one --input for each of " + names + ", in that order");
    }
    Map<String, Constant> arrays = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      List<Path> files = names.size() == 1 ? inputFiles : inputFiles.subList(i, i + 1);
      arrays.put(names.get(i), readBatch(files, model.declaredShape(names.get(i))));
    }
    return arrays;
  }

  private Constant readBatch(List<Path> files, List<Integer> declared) {
    List<Value> items = new ArrayList<>();
    for (Path file : files) {
      Constant array =
          isArray(file) ? NpyFiles.read(file) : images.read(file, declared, prototxt != null);
      if (array.shape().rank() != declared.size()) {
        throw new BadFileException(
            file, "it is " + array.shape() + ", and the model's input is " + declared);
      }
      items.add(Value.of(array));
    }
    try {
      return (items.size() == 1 ? items.get(0) : Value.concat(0, items)).constant("the batch");
    } catch (LayerException e) {
      throw new IllegalArgumentException("the inputs do not make a batch: " + e.problem(), e);
    }
  }

  private static boolean isArray(Path file) {
    return Inputs.extension(file).equals("npy");
  }

  private static Table table(StageTimings timings) {
    double total = Units.toMillis(timings.total());
    Table table = new Table(1, 2).row("layer", "ms", "%");
    timings
        .stages()
        .forEach(
            (layer, time) -> {
              double millis = Units.toMillis(time);
              table.row(layer, Units.rounded(millis), Math.round(100 * millis / total));
            });
    return table.row("total", Units.rounded(total), 100);
  }
}
