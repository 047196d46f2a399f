package org.oclvision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.protobuf.ByteString;
import com.google.protobuf.TextFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.cli.infer.NpyFiles;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.cli.support.Json;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.planted.PlantedMaps;
import org.oclvision.pose.planted.PlantedModel;
import org.oclvision.pose.planted.Skeletons;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.TempFolder;
import org.testng.SkipException;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

/** Neither the user's locale nor the names of files and layers change a result. */
public class LocalesAndNamesTest extends FolderTest {
  private static final String MARKUP = "a \"b\" \\ <c> & */ %s $1\n#error \33[2J";
  private static final String ACCENTS = " caf\u00e9 \u0130 \ud83d\udcf7";

  private String plainResults;

  /** Runs every command, and prints what each gave and a hash of each file that it wrote. */
  public static final class Child {
    private static Path folder;

    public static void main(String[] arguments) throws IOException {
      folder = Path.of(arguments[0], arguments.length > 1 ? MARKUP + ACCENTS : "plain");
      writeInputs();
      print("devices --json");
      print("detect @in.png --scale 1.25 --threshold -0.5 --draw @drawn");
      print("detect @in.png --detector @weights.txt --window 16x16 --threshold 3.2");
      print("warp @in.png -o @warped.TIFF --matrix 0.5,0.1,2.5,0,1.5,-3 --interpolation LINEAR");
      print("register @depth.png --calibration @rig.yaml -o @out.png --far 2.5 --cloud @cloud.ply");
      print(
          "infer --model @net.caffemodel --prototxt @net.prototxt --input @in.png --scale 0.5 -o @out.npy");
      print(
          "pose @in.png --model @net.caffemodel --prototxt @net.prototxt --net-resolution 160x192 --write-json @json --write_coco_json @coco.json --draw @posed");
      print("compile hog --source @sources");
      print("detect @absent.png");
      print("detect @in.png --scale 0.5");
      print("warp --help");
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
          byte[] bytes = Files.readAllBytes(file);
          boolean holdsNames = file.endsWith("coco.json");
          System.out.println(
              folder.relativize(file)
                  + " "
                  + (holdsNames ? withoutFolder(Files.readString(file)) : Arrays.hashCode(bytes)));
        }
      }
      // These print times, so only the spelling of their numbers can be checked.
      for (String timed :
          List.of("demo -o @demo", "bench depth --repeat 1 --seconds 0 --chart @chart.svg")) {
        assertThat(run(timed).expect(0).out()).doesNotContainPattern("\\d,\\d|[\\p{Nd}&&\\D]");
      }
      assertThat(Files.readString(folder.resolve("chart.svg")))
          .doesNotContainPattern("\\d,\\d|[\\p{Nd}&&\\D]");
    }

    private static void writeInputs() throws IOException {
      Files.createDirectories(folder);
      ImageFiles.write(folder.resolve("in.png"), StreetScene.draw(160, 192));
      short[] wall = new short[64 * 48];
      Arrays.fill(wall, (short) 2000);
      ImageFiles.write(folder.resolve("depth.png"), HostImage.of(wall, 64, 48, PixelFormat.GRAY16));
      Files.writeString(folder.resolve("weights.txt"), "0.5\n".repeat(36) + "1.25E0\n");
      Files.writeString(
          folder.resolve("rig.yaml"),
          """
          IR: &camera {width: 64, height: 48, K: [80.5, 0, 32, 0, 80.5, 24, 0, 0, 1], D: [0.1, 0, 0, 0]}
          RGB: *camera
          R: [1, 0, 0, 0, 1, 0, 0, 0, 1]
          T: [0.1, 0, 0]
          """);
      PlantedMaps maps =
          new PlantedMaps(BodyLayout.COCO, 160, 192)
              .plant(
                  List.of(
                      Skeletons.standing(BodyLayout.COCO, 70, 16, 160, new SplittableRandom(1))));
      PlantedModel.write(
          PlantedModel.smallestNet(57),
          maps,
          folder.resolve("net.prototxt"),
          folder.resolve("net.caffemodel"));
    }

    private static Run run(String command) {
      return Run.of(Run.words(folder, command));
    }

    private static void print(String command) {
      Run run = run(command);
      System.out.printf(
          "%s: status %s, %s lines of notes%n%s",
          command, run.status(), run.err().lines().count(), withoutFolder(run.out()));
    }

    private static String withoutFolder(String text) {
      String quoted = Json.line(folder.toString());
      return text.replace(quoted.substring(1, quoted.length() - 1), "")
          .replace(folder.toString(), "");
    }
  }

  private static ChildJvm child() {
    return new ChildJvm(Child.class).environment("LC_ALL", "C.UTF-8");
  }

  private void assertSameAsPlain(ChildJvm child) {
    if (plainResults == null) {
      try (TempFolder plain = new TempFolder()) {
        plainResults = child().run(plain.path().toString());
      }
    }
    assertThat(plainResults.lines().filter(line -> line.contains(": status 0")))
        .as(plainResults)
        .hasSize(9);
    assertThat(plainResults).contains("\"score\":", "\"nose\":");
    assertThat(child.run(folder.path().toString(), "odd names")).isEqualTo(plainResults);
  }

  /** A decimal comma, a dotless i, and other digits. */
  @DataProvider
  Object[][] locales() {
    return new Object[][] {{"de", "DE"}, {"tr", "TR"}, {"ar", "EG"}};
  }

  @Test(dataProvider = "locales", groups = "slow")
  void everyCommandGivesTheSame(String language, String country) {
    assertSameAsPlain(
        child().option("-Duser.language=" + language).option("-Duser.country=" + country));
  }

  /** The JVM sets the C library's locale too, which drivers and codecs follow. */
  @Test(groups = "slow")
  void soItDoesWithADecimalCommaInNativeCode() throws IOException, InterruptedException {
    if (!Files.exists(Path.of("/usr/share/i18n/locales/de_DE"))) {
      throw new SkipException("the sources of glibc's locales are not installed");
    }
    String name = "de_DE.UTF-8";
    Process compiler =
        new ProcessBuilder(
                "localedef", "-i", "de_DE", "-f", "UTF-8", folder.resolve(name).toString())
            .start();
    assertThat(compiler.waitFor()).isZero();
    assertSameAsPlain(
        child().environment("LOCPATH", folder.path().toString()).environment("LC_ALL", name));
  }

  @Test
  void aLayersNameStaysText() throws IOException {
    String name = MARKUP + ACCENTS;
    Path input = folder.resolve("in.npy");
    Path output = folder.resolve("out.npy");
    NpyFiles.write(input, List.of(1, 1, 1, 2), new float[] {-1, 2});

    Run run = onNet(name, "ReLU", "infer", "--input", input, "-o", output, "--profile").expect(0);
    JsonObject line = run.jsonLines().get(0);
    assertThat(line.get("blob").getAsString()).isEqualTo(name);
    assertThat(NpyFiles.read(output).floats()).containsExactly(0, 2);
    String shown = name.replace("\n", "<U+000A>").replace("\33", "<U+001B>");
    assertThat(run.err()).contains(shown);
    assertThat(onNet(name, "Other", "infer", "--input", input, "-o", output).expect(1).err())
        .contains(shown)
        .hasLineCount(1);
    assertThat(sourcesFor(name, "odd")).isNotEmpty().isEqualTo(sourcesFor("y", "plain"));
  }

  private List<String> sourcesFor(String layer, String subfolder) throws IOException {
    onNet(layer, "ReLU", "compile", "net", "--source", folder.resolve(subfolder)).expect(0);
    List<String> sources = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder.resolve(subfolder))) {
      for (Path file : files.sorted().toList()) {
        sources.add(Files.readString(file));
      }
    }
    return sources;
  }

  private Run onNet(String layer, String kind, Object... command) throws IOException {
    Path prototxt =
        Files.writeString(
            folder.resolve("net.prototxt"),
            "input: 'x' input_shape { dim: [1, 1, 1, 2] } layer { name: '%s' top: '%1$s' type: '%2$s' bottom: 'x' }"
                .formatted(TextFormat.escapeBytes(ByteString.copyFromUtf8(layer)), kind));
    Path weights = Files.writeString(folder.resolve("net.caffemodel"), "");
    return Run.of(command, "--prototxt", prototxt, "--model", weights);
  }
}
