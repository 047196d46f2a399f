package org.oclvision.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.cli.infer.NpyFiles;
import org.oclvision.net.schema.Caffemodel;
import org.oclvision.net.seeded.NetText;
import org.oclvision.net.seeded.SeededWeights;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.testing.SharedData;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.Test;

public class InferTest extends FolderTest {
  private Path prototxt;
  private Path weights;
  private Path output;
  private Path image;

  @BeforeMethod(dependsOnMethods = "createFolder", alwaysRun = true)
  public void writeFiles() throws IOException {
    NetText net = new NetText();
    net.layer(
        "doubled",
        "Power",
        "power_param { scale: 2 }",
        List.of(net.input("data", List.of(1, 3, 1, 1))));
    prototxt = Files.writeString(folder.resolve("net.prototxt"), net.toString());
    weights = folder.resolve("net.caffemodel");
    SeededWeights.write(prototxt, weights, 1);
    output = folder.resolve("out.npy");
    image = folder.resolve("in.png");
    ImageFiles.write(
        image, HostImage.of(new byte[] {10, 20, 30, 40, 50, (byte) 200}, 2, 1, PixelFormat.BGR8));
  }

  private Run infer(Object... more) {
    return Run.of("infer", "--model", weights, "--prototxt", prototxt, "-o", output, more);
  }

  private float[] result(Object... more) {
    infer(more).expect(0);
    return NpyFiles.read(output).floats();
  }

  private Path npy(String header, ByteBuffer data) throws IOException {
    ByteBuffer file =
        ByteBuffer.allocate(10 + header.length() + data.position()).order(ByteOrder.LITTLE_ENDIAN);
    file.put("\u0093NUMPY\u0001\u0000".getBytes(ISO_8859_1)).putShort((short) header.length());
    return Files.write(
        folder.resolve("in.npy"), file.put(header.getBytes(ISO_8859_1)).put(data.flip()).array());
  }

  @Test
  public void arraysGoInAndComeOut() throws IOException {
    Path input = folder.resolve("in.npy");
    NpyFiles.write(input, List.of(1, 3, 1, 1), new float[] {1, 2, 3});
    Run run = infer("--input", input, input, "--profile").expect(0);
    assertThat(run.out()).startsWith("{\"blob\":\"doubled\",\"shape\":[2,3,1,1],\"file\":");
    assertThat(run.err()).containsPattern("(?m)^doubled +[\\d.]+ +\\d+$");
    assertThat(NpyFiles.read(output).floats()).containsExactly(2, 4, 6, 2, 4, 6);
    assertThat(Files.readString(output, ISO_8859_1))
        .startsWith(
            "\u0093NUMPY\u0001\u0000v\u0000{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3, 1, 1, ), }")
        .hasSize(128 + 24);
  }

  @Test
  public void bigEndianDoublesInFortranOrderAreRead() throws IOException {
    ByteBuffer data = ByteBuffer.allocate(48);
    List.of(1, 3, 5, 2, 4, 6).forEach(data::putDouble);
    Path input = npy("{'descr': '>f8', 'fortran_order': True, 'shape': (1, 3, 1, 2), }\n", data);
    assertThat(result("--input", input, "--blob", "data")).containsExactly(1, 2, 3, 4, 5, 6);
  }

  @Test
  public void imagesAreOrderedCentredAndScaled() throws IOException {
    assertThat(result("--input", image, "--blob", "data")).containsExactly(10, 40, 20, 50, 30, 200);
    assertThat(
            result(
                "--input",
                image,
                "--blob",
                "data",
                "--channels",
                "rgb",
                "--mean",
                "30,20,10",
                "--scale",
                "1/2"))
        .containsExactly(0, 85, 0, 15, 0, 15);
    assertThat(result("--input", image, "--blob", "data", "--size", "1x1"))
        .containsExactly(25, 35, 115);
    assertThat(result("--input", image, "--blob", "data", "--channels", "gray"))
        .containsExactly(22, 94);

    ByteBuffer means = ByteBuffer.allocate(48).order(ByteOrder.LITTLE_ENDIAN);
    List.of(0, 1, 2, 0, 0, 3, 4, 0, 0, 5, 6, 0).forEach(means::putFloat);
    Caffemodel.Blob.Builder mean =
        Caffemodel.Blob.newBuilder().setNum(1).setChannels(3).setHeight(1).setWidth(4);
    Path file =
        Files.write(
            folder.resolve("mean.binaryproto"),
            mean.addData(ByteString.copyFrom(means.array())).build().toByteArray());
    assertThat(result("--input", image, "--blob", "data", "--mean", file))
        .containsExactly(9, 38, 17, 46, 25, 194);
    assertThat(infer("--input", image, "--mean", file, "--size", "8").expect(1).err())
        .contains("does not cover");
  }

  @Test
  public void anOnnxModelTakesAPhotoAtItsOwnSize() {
    Path boxes = folder.resolve("boxes.npy");
    Run.of(
            "infer",
            "--model",
            SharedData.path("nets/onnx/version-RFB-320.onnx"),
            "--input",
            SharedData.path("nets/photos/COCO_val2014_000000000536.jpg"),
            "--mean",
            "127",
            "--scale",
            "1/128",
            "-o",
            output,
            "-o",
            boxes)
        .expect(0);
    assertThat(NpyFiles.read(boxes).shape().toList()).containsExactly(1, 4420, 4);
    float[] scores = NpyFiles.read(output).floats();
    assertThat(IntStream.range(0, 4420).filter(i -> scores[2 * i + 1] > 0.9).count())
        .isBetween(3L, 40L);
  }

  @Test
  public void mistakesAreExplainedAndNothingIsWritten() throws IOException {
    assertThat(Run.of("infer", "--model", weights, "--input", image, "-o", output).expect(2).err())
        .contains("--prototxt");
    assertThat(infer("--input", image, "-o", weights).expect(2).err()).contains("is an input");
    assertThat(infer("--input", image, "--blob", "data", "--blob", "doubled").expect(2).err())
        .contains("one -o for each");
    assertThat(infer("--input", image, "--scale", "1,2").expect(2).err())
        .contains("--scale takes one number");
    assertThat(infer("--input", image, "--blob", "prob").expect(1).err())
        .contains("no blob \"prob\"");

    Path bytes =
        npy(
            "{'descr': '|u1', 'fortran_order': False, 'shape': (4,), }\n",
            ByteBuffer.allocate(4).putInt(0));
    assertThat(infer("--input", bytes).expect(1).err()).contains("its elements are |u1");
    assertThat(infer("--input", bytes, "--mean", "1").expect(2).err()).contains("apply to images");
    NpyFiles.write(bytes, List.of(3), new float[3]);
    assertThat(infer("--input", bytes).expect(1).err())
        .contains("it is 3, and the model's input is [1, 3, 1, 1]");
    byte[] whole = Files.readAllBytes(bytes);
    for (int length : new int[] {0, 9, 40, whole.length - 1}) {
      Files.write(bytes, Arrays.copyOf(whole, length));
      assertThat(infer("--input", bytes).expect(1).err())
          .containsPattern("in.npy: .*(cut off|not a .npy)");
    }
    assertThat(output).doesNotExist();
  }

  @Test
  public void theBenchmarkAgreesWithOpenCv() {
    Run run =
        Run.of(
            "bench",
            "net",
            "--nets",
            "lightweight",
            "--net-size",
            "48x32",
            "--net-precisions",
            "fp32",
            "--net-profile",
            "--repeat",
            "1",
            "--seconds",
            "0");
    assertThat(run.expect(0).out())
        .contains("oclvision fp32", "Agrees: fp32 with OpenCV CPU", "depthwise1 ", "device memory");
    assertThat(Run.of("bench", "net", "--net-size", "0").expect(2).err()).contains("--net-size");
  }
}
