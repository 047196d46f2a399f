package org.oclvision.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.oclvision.BadFileException;
import org.oclvision.cli.infer.NpyFiles;
import org.oclvision.depth.Calibration;
import org.oclvision.hog.HogModel;
import org.oclvision.net.NetworkModel;
import org.oclvision.net.schema.Onnx;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TextFiles;
import org.testng.Reporter;
import org.testng.annotations.Test;

/** Each file is past one limit, and a JVM with a heap of 256 MB must say which. */
public class InputLimitsTest extends FolderTest {
  private static final long MIB = 1 << 20;

  /** Past the heap once it is read, and within most limits on size. Files are sparse. */
  private static final long LARGE = 250 * MIB;

  private static final String CAFFE_INPUT = "input: 'x' input_shape { dim: [1, 1, 9000, 9000] }\n";

  enum Reader {
    DETECTOR(HogModel::read),
    CALIBRATION(Calibration::read),
    PROTOTXT(file -> NetworkModel.readCaffe(file, TextFiles.write(""))),
    CAFFEMODEL(file -> NetworkModel.readCaffe(TextFiles.write(CAFFE_INPUT), file)),
    ONNX(NetworkModel::readOnnx),
    NPY(NpyFiles::read),
    IMAGE(ImageFiles::read),
    PROGRAM(file -> TestDevices.best().loadProgram(file));

    final Consumer<Path> read;

    Reader(Consumer<Path> read) {
      this.read = read;
    }
  }

  /** Takes pairs of a reader and a file, and prints a line for each. */
  public static final class Child {
    public static void main(String[] arguments) {
      for (int i = 0; i < arguments.length; i += 2) {
        long start = cpuMillis();
        try {
          Reader.valueOf(arguments[i]).read.accept(Path.of(arguments[i + 1]));
        } catch (BadFileException e) {
          System.out.println(cpuMillis() - start + " ms " + e.getMessage());
        }
      }
    }
  }

  /** Of all threads, so it is at least what an idle machine would wait. */
  private static long cpuMillis() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
  }

  private record Case(Reader reader, Path file, String cause) {}

  private final List<Case> cases = new ArrayList<>();

  /** The file has these bytes, and then zeros up to the size. */
  private void add(Reader reader, String start, long size, String cause) throws IOException {
    Path file = Files.writeString(folder.resolve(reader + "-" + cases.size()), start, ISO_8859_1);
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(Math.max(size, start.length()));
    }
    cases.add(new Case(reader, file, cause));
  }

  /** With -Doclvision.limits.timed, each file gets a cold JVM and the times are printed. */
  private void assertAllRefused() {
    boolean timed = Boolean.getBoolean("oclvision.limits.timed");
    List<Case> all = List.copyOf(cases);
    cases.clear();
    for (List<Case> group : timed ? all.stream().map(List::of).toList() : List.of(all)) {
      List<String> arguments = new ArrayList<>();
      group.forEach(it -> arguments.addAll(List.of(it.reader.name(), it.file.toString())));
      String output =
          new ChildJvm(Child.class).option("-Xmx256m").run(arguments.toArray(String[]::new));
      Reporter.log(output.strip(), timed);
      for (Case each : group) {
        assertThat(output.lines().filter(line -> line.contains(each.file + ": ")))
            .as("%s in%n%s", each.file, output)
            .singleElement()
            .asString()
            .contains(each.cause);
      }
    }
  }

  @Test
  public void fileSizes() throws IOException {
    add(Reader.DETECTOR, "a: 1", 256 * MIB + 1, "limit of 256 MiB");
    add(Reader.DETECTOR, "0.5 ", LARGE, "limit of 16 MiB");
    add(Reader.CALIBRATION, "a: 1", 4 * MIB + 1, "limit of 4 MiB");
    add(Reader.PROTOTXT, "", 4 * MIB + 1, "limit of 4 MiB");
    for (Reader reader : List.of(Reader.CAFFEMODEL, Reader.ONNX, Reader.NPY)) {
      add(reader, "", 2047 * MIB + 1, "limit of 2047 MiB");
    }
    add(Reader.IMAGE, "", 1024 * MIB + 1, "limit of 1024 MiB");
    add(Reader.PROGRAM, "", 1024 * MIB + 1, "limit of 1024 MiB");
    assertAllRefused();
  }

  @Test
  public void detectorsAndCalibrations() throws IOException {
    int many = 150_000;
    for (String nested :
        List.of(
            "a: " + "[".repeat(many),
            "{'a':".repeat(many),
            "<opencv_storage>" + "<a>".repeat(many))) {
      add(Reader.DETECTOR, nested, LARGE, "limit of 64 levels");
    }
    for (String wide :
        List.of(
            repeated(many, i -> "k" + i + ": 1\n"),
            "{" + repeated(many, i -> "'k" + i + "': 1,"),
            "<opencv_storage>" + "<_/>".repeat(many))) {
      add(Reader.DETECTOR, wide, LARGE, "limit of 100000 entries");
    }
    add(Reader.DETECTOR, "0.5\n".repeat(500_001), 0, "limit of 500000 values");
    add(Reader.DETECTOR, "a: " + "x".repeat(2 << 20), LARGE, "limit of 1048576 characters");
    add(Reader.DETECTOR, "{'" + "k".repeat(1025) + "': 1}", 0, "limit of 1024 characters");
    add(Reader.CALIBRATION, "camera_name: " + "k".repeat(1025), 0, "limit of 1024 characters");
    add(Reader.CALIBRATION, aliases("{rows: 1, cols: 1, data: *a%s}"), 0, "limit of 64 levels");
    add(Reader.CALIBRATION, aliases("[*a%s, *a%1$s]"), 0, "limit of 100000 entries");
    String row = "row: &r [" + "1,".repeat(10_000) + "]\n";
    add(Reader.CALIBRATION, row + "R: [" + "*r,".repeat(50_000) + "]", 0, "aliases repeat more");
    String mode =
        "Intrinsic of \"Depth\" Height: 9 PPX: 1 PPY: 1 Fx: 1 Fy: 1 Coeffs: 0 0 0 0 0 Distortion: None\n";
    add(
        Reader.CALIBRATION,
        repeated(16_000, i -> mode + "Width: " + (i + 1) + "\n"),
        0,
        "limit of 1000 modes");
    assertAllRefused();
  }

  /** Each entry is made of the one before. */
  private static String aliases(String entry) {
    return "a0: &a0 1\n"
        + repeated(5000, i -> "a%s: &a%1$s %s\n".formatted(i + 1, entry.formatted(i)));
  }

  @Test
  public void models() throws IOException {
    add(Reader.PROTOTXT, "layer{}".repeat(500_000), 0, "limit of 20000 layers");
    add(Reader.PROTOTXT, "layer {" + "param {".repeat(500_000), 0, "limit of 64 levels");
    add(Reader.PROTOTXT, "a:1 ".repeat(1_000_000), 0, "limit of 500000 words");
    add(Reader.PROTOTXT, "input_dim: " + "9".repeat(4_000_000), 0, "limit of 1024 characters");
    String priors =
        CAFFE_INPUT
            + "layer { type: 'PriorBox' bottom: ['x', 'x'] top: 'y' prior_box_param { %s } }";
    add(
        Reader.PROTOTXT,
        priors.formatted("min_size: 1 aspect_ratio: 2 ".repeat(999)),
        0,
        "limit of 256");
    add(
        Reader.PROTOTXT,
        priors.formatted("min_size: 1").replace("9000", "5000"),
        0,
        "limit of 64 MiB");
    add(Reader.PROTOTXT, CAFFE_INPUT.replace("9000", "90000"), 0, "1 to 500000000 elements");
    int many = 5_000_000;
    add(Reader.CAFFEMODEL, field(2, "").repeat(many), LARGE, "limit of 20000 layers");
    add(Reader.CAFFEMODEL, field(2, field(6, "").repeat(many)), LARGE, "limit of 500000 fields");
    add(Reader.ONNX, field(7, field(1, "").repeat(many)), LARGE, "limit of 20000 layers");
    add(
        Reader.ONNX,
        field(7, field(5, field(1, "\1".repeat(many)))),
        LARGE,
        "limit of 500000 fields");
    add(Reader.ONNX, "\33".repeat(many), LARGE, "limit of 64 levels");
    add(Reader.ONNX, constants(1000, 1_000_000), 0, "limit of 64 MiB");
    add(Reader.ONNX, constants(1, 400_000_000), 0, "limit of 64 MiB");
    String header = "{'descr': '<f4', 'fortran_order': False, 'shape': (30000, 30000)}";
    add(
        Reader.NPY,
        "\u0093NUMPY\1\0" + (char) header.length() + "\0" + header,
        4 * LARGE,
        "1 to 500000000 elements");
    assertAllRefused();
  }

  /** A length-delimited field of a protocol buffer. */
  private static String field(int number, String contents) {
    StringBuilder bytes = new StringBuilder().append((char) (number << 3 | 2));
    int length = contents.length();
    for (; length >= 0x80; length >>= 7) {
      bytes.append((char) (length & 0x7f | 0x80));
    }
    return bytes.append((char) length).append(contents).toString();
  }

  private static String constants(int count, long length) {
    Onnx.Model.Builder model = Onnx.Model.newBuilder();
    model.addOpsetImportBuilder().setVersion(13);
    Onnx.Graph.Builder graph = model.getGraphBuilder();
    graph
        .addInputBuilder()
        .setName("x")
        .getTypeBuilder()
        .getTensorTypeBuilder()
        .setElemType(1)
        .getShapeBuilder();
    graph.addInitializerBuilder().setName("size").setDataType(7).addDims(1).addInt64Data(length);
    for (int i = 0; i < count; i++) {
      graph.addNodeBuilder().setOpType("ConstantOfShape").addInput("size").addOutput("c" + i);
      graph.addOutputBuilder().setName("c" + i);
    }
    return model.build().toByteString().toString(ISO_8859_1);
  }

  @Test
  public void pixels() throws IOException {
    for (int side : new int[] {40_000, 30_000}) {
      String cause = side == 40_000 ? "limit of 2^30 pixels" : "limit of 2000000000 bytes";
      short s = (short) side;
      for (ByteBuffer header :
          List.of(
              header("\u0089PNG\r\n\32\n\0\0\0\rIHDR")
                  .putInt(side)
                  .putInt(side)
                  .put((byte) 8)
                  .put((byte) 2),
              header("\377\330\377\300\0\21\10").putShort(s).putShort(s).put((byte) 3),
              header("GIF89a").order(ByteOrder.LITTLE_ENDIAN).putShort(s).putShort(s),
              tiff(side))) {
        add(Reader.IMAGE, new String(header.array(), ISO_8859_1), 4 * LARGE, cause);
      }
    }
    ByteBuffer bmp =
        header("BM")
            .order(ByteOrder.LITTLE_ENDIAN)
            .position(14)
            .putInt(40)
            .putInt(40_000)
            .putInt(-40_000);
    add(Reader.IMAGE, new String(bmp.array(), ISO_8859_1), 4 * LARGE, "limit of 2^30 pixels");
    add(Reader.IMAGE, "P5 40000 40000 255\n", 4 * LARGE, "limit of 2^30 pixels");
    add(Reader.IMAGE, "#?RADIANCE\n\n-Y 40000 +X 40000\n", 4 * LARGE, "limit of 2^30 pixels");
    ByteBuffer big = header("MM\0+\0\10\0\0").putLong(16).putLong(2);
    for (short tag : new short[] {256, 257}) {
      big.putShort(tag).putShort((short) 16).putLong(1).putLong(40_000);
    }
    add(Reader.IMAGE, new String(big.array(), ISO_8859_1), 4 * LARGE, "limit of 2^30 pixels");
    add(Reader.IMAGE, "\377\330\377\302\0\13\10\177\0\177\0\1", 1000, "cut off");
    assertAllRefused();
  }

  private static ByteBuffer header(String start) {
    return ByteBuffer.allocate(64).put(start.getBytes(ISO_8859_1));
  }

  private static ByteBuffer tiff(int side) {
    ByteBuffer tiff = header("MM\0*\0\0\0\10\0\4");
    for (int[] tag : new int[][] {{256, side}, {257, side}, {258, 8}, {277, 3}}) {
      tiff.putShort((short) tag[0]).putShort((short) 4).putInt(1).putInt(tag[1]);
    }
    return tiff;
  }

  private static String repeated(int count, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining());
  }
}
