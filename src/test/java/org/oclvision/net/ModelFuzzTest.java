package org.oclvision.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.oclvision.net.caffe.CaffeReader;
import org.oclvision.net.caffe.Weights;
import org.oclvision.net.caffe.WeightsFile;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.onnx.OnnxReader;
import org.oclvision.net.plan.DryPlans;
import org.oclvision.net.schema.Onnx;
import org.oclvision.net.schema.Prototxt;
import org.oclvision.testing.Fuzzer;
import org.testng.annotations.Test;

/** Through parsing, shape inference and planning for a CPU and a GPU. */
public class ModelFuzzTest {
  /** A .prototxt, a zero, and its .caffemodel, which is also read as a .binaryproto. */
  public static final class CaffeBytes {
    public static void fuzzerTestOneInput(byte[] data) {
      int end = Math.max(0, new String(data, ISO_8859_1).indexOf(0));
      Path prototxt = Fuzzer.write("net.prototxt", Arrays.copyOf(data, end));
      Path weights =
          Fuzzer.write(
              "net.caffemodel",
              Arrays.copyOfRange(data, Math.min(end + 1, data.length), data.length));
      Fuzzer.readsOrRefuses(() -> DryPlans.plan(CaffeReader.read(prototxt, weights)));
      Fuzzer.readsOrRefuses(() -> WeightsFile.readBlob(weights));
    }
  }

  public static final class OnnxBytes {
    public static void fuzzerInitialize() {
      Fuzzer.write("data", new byte[64]);
    }

    public static void fuzzerTestOneInput(byte[] data) {
      Path file = Fuzzer.write("net.onnx", data);
      Fuzzer.readsOrRefuses(() -> DryPlans.plan(OnnxReader.read(file)));
    }
  }

  /** See {@link MessageEdits}. */
  public static final class EditedModels {
    private static final Weights ONES =
        (layer, kind, shapes) ->
            shapes.stream().map(shape -> Constant.generate(shape, i -> 1)).toList();

    private static MessageEdits edits;

    public static void fuzzerInitialize() throws IOException {
      List<Message> models = new ArrayList<>();
      for (ModelFile model : ModelSeeds.onnx()) {
        models.add(Onnx.Model.parseFrom(ModelSeeds.bytesOf(model.weights())));
      }
      for (ModelFile model : ModelSeeds.caffe()) {
        Prototxt.Net.Builder net = Prototxt.Net.newBuilder();
        TextFormat.Parser parser =
            TextFormat.Parser.newBuilder().setAllowUnknownFields(true).build();
        parser.merge(Files.readString(model.prototxt()), net);
        models.add(net.build());
      }
      edits = new MessageEdits(models);
    }

    public static void fuzzerTestOneInput(byte[] data) {
      if (data.length == 0) {
        return;
      }
      Message model = edits.apply(ByteBuffer.wrap(data));
      if (model instanceof Onnx.Model) {
        OnnxBytes.fuzzerTestOneInput(model.toByteArray());
      } else {
        Path prototxt = Fuzzer.write("net.prototxt", model.toString().getBytes(UTF_8));
        Fuzzer.readsOrRefuses(() -> DryPlans.plan(CaffeReader.read(prototxt, ONES)));
      }
    }
  }

  @Test(groups = {"slow", "fuzz"})
  public void caffeFilesGiveOnlyOurExceptions() throws Exception {
    List<byte[]> seeds = new ArrayList<>();
    for (ModelFile model : ModelSeeds.caffe().subList(0, 4)) {
      model.read();
      byte[] text = ModelSeeds.bytesOf(model.prototxt());
      byte[] weights = ModelSeeds.bytesOf(model.weights());
      ByteBuffer both = ByteBuffer.allocate(text.length + 1 + weights.length);
      seeds.add(both.put(text).put((byte) 0).put(weights).array());
    }
    Fuzzer.run(CaffeBytes.class, seeds, 500);
  }

  @Test(groups = {"slow", "fuzz"})
  public void onnxFilesGiveOnlyOurExceptions() throws Exception {
    List<byte[]> seeds = new ArrayList<>();
    for (ModelFile model : ModelSeeds.onnx().subList(0, 4)) {
      model.read();
      seeds.add(ModelSeeds.bytesOf(model.weights()));
    }
    OnnxModel net = new OnnxModel(18);
    Onnx.Tensor.Builder outside = net.tensor(OnnxModel.FLOAT, 2).setDataLocation(1);
    outside.addExternalDataBuilder().setKey("location").setValue("data");
    outside.addExternalDataBuilder().setKey("offset").setValue("4");
    seeds.add(net.toBytes(List.of(net.node("Mul", net.input("x", List.of(2)), outside.getName()))));
    Fuzzer.run(OnnxBytes.class, seeds, 3_000);
  }

  @Test(groups = {"slow", "fuzz"})
  public void editedModelsGiveOnlyOurExceptions() throws Exception {
    List<byte[]> seeds = new ArrayList<>();
    for (int model = 0; model < ModelSeeds.COUNT; model++) {
      seeds.add(new byte[] {(byte) model});
      // Jazzer lets inputs grow only slowly past the longest seed.
      byte[] edited = new byte[1 + 6 * MessageEdits.EDIT_BYTES];
      new Random(model).nextBytes(edited);
      edited[0] = (byte) model;
      seeds.add(edited);
    }
    Fuzzer.run(EditedModels.class, seeds, 500);
  }
}
