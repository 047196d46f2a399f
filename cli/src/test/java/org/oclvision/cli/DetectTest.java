package org.oclvision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.oclvision.HostImage;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.hog.Grouping;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class DetectTest extends FolderTest {
  private static final HostImage PERSON = StreetScene.draw(240, 500).region(0, 180, 240, 260);

  record Box(int x, int y, int width, int height, float score) {}

  @Test
  void printsOneLineWithABoxAroundThePerson() throws IOException {
    Path file = photo("a \"quoted\" <name>.png");
    JsonObject line = Run.of("detect", file).expect(0).jsonLines().get(0);
    assertThat(line.keySet()).containsExactly("file", "frame", "detections");
    assertThat(line.get("file").getAsString()).isEqualTo(file.toString());
    assertThat(line.get("frame").getAsInt()).isZero();
    StreetScene.Figure drawn = StreetScene.figures(240, 500).get(0);
    assertThat(boxes(line)).hasSize(1);
    Box box = boxes(line).get(0);
    assertThat(box.x() + box.width() / 2.0).isBetween(drawn.centreX() - 8, drawn.centreX() + 8);
    assertThat((double) box.height()).isBetween(drawn.height(), 2 * drawn.height());
  }

  @DataProvider
  Object[][] options() {
    HogModel people = HogModel.people();
    return new Object[][] {
      {"--raw", people, search().grouping(Grouping.none())},
      {"--group 0 --levels 9", people, search().grouping(Grouping.none()).levels(9)},
      {"--mean-shift 0.3", people, search().grouping(Grouping.meanShift(0.3))},
      {"--suppress 0.6", people, search().grouping(Grouping.suppressOverlaps(0.6))},
      {"--stride 4x8 --padding 16", people, search().stride(4, 8).padding(16, 16)},
      {"--scale 1.1 --threshold -0.5", people, search().scale(1.1).threshold(-0.5)},
      {"--no-gamma", people.withGamma(false), search()},
      {"--detector daimler", HogModel.daimler(), search()},
      {"--detector daimler --gamma", HogModel.daimler().withGamma(true), search()}
    };
  }

  @Test(dataProvider = "options")
  void passesItsOptionsToTheLibrary(String options, HogModel model, HogSearch.Builder search)
      throws IOException {
    Run run = Run.of("detect", photo("a.png"), options.split(" "));
    try (HogDetector detector = HogDetector.create(TestDevices.best(), model)) {
      assertThat(boxes(run.expect(0).jsonLines().get(0)))
          .isNotEmpty()
          .isEqualTo(
              detector.detect(PERSON, search.build()).stream()
                  .map(d -> new Box(d.x(), d.y(), d.width(), d.height(), (float) d.score()))
                  .toList());
    }
  }

  @Test
  void readsADetectorFileGivenItsWindow() throws IOException {
    HogModel people = HogModel.people();
    float[] weights = people.weights();
    Stream<Float> values = IntStream.range(0, weights.length).mapToObj(i -> weights[i]);
    Path list = folder.resolve("weights.txt");
    Files.write(
        list,
        Stream.concat(values, Stream.of((float) people.bias())).map(String::valueOf).toList());
    Path file = photo("a.png");
    String builtIn = Run.of("detect", file).out();

    assertThat(Run.of("detect", file, "--detector", list).expect(1).err()).contains("64x128");
    assertThat(Run.of("detect", file, "--detector", list, "--window", "64x128").expect(0).out())
        .isEqualTo(builtIn);
    assertThat(Run.of("detect", file, "--detector", list, "--window=64x128", "--signed").out())
        .isNotEmpty()
        .isNotEqualTo(builtIn);
  }

  @Test
  void goesOnPastBadFiles() throws IOException {
    photo("in/c.png");
    photo("in/A.JPG");
    photo("in/.hidden.png");
    Files.writeString(folder.resolve("in/b.jpg"), "not a picture");
    Files.writeString(folder.resolve("in/notes.txt"), "not an input");
    Path empty = Files.createDirectory(folder.resolve("empty"));
    Run run = Run.of("detect", folder.resolve("absent.png"), empty, folder.resolve("in")).expect(1);

    assertThat(run.jsonLines())
        .map(line -> Path.of(line.get("file").getAsString()).getFileName().toString())
        .containsExactly("A.JPG", "c.png");
    assertThat(run.err())
        .contains("absent.png: no such file", "empty: it holds no", "b.jpg: it is not an image")
        .hasLineCount(4);
  }

  @Test
  void givesEachInputItsOwnDrawing() throws IOException {
    Path out = folder.resolve("out");
    for (int run = 0; run < 2; run++) {
      Run.of(
              "detect",
              photo("x/a.png"),
              photo("y/a.png"),
              photo("y/a.tif"),
              photo("b.jpg"),
              "--draw",
              out)
          .expect(0);
    }
    assertThat(out.toFile().list()).containsOnly("a.png", "a-2.png", "a-3.png", "b.jpg");
    assertThat(ImageFiles.read(out.resolve("a.png")).toByteArray())
        .isNotEqualTo(PERSON.toByteArray());
  }

  @Test
  void neverDrawsOverAnOriginal() throws IOException {
    Path input = photo("in/a.png");
    Path neighbour = photo("in/a-2.png");
    Path sameFolder = Files.createSymbolicLink(folder.resolve("alias"), folder.resolve("in"));
    Path links = Files.createDirectory(folder.resolve("links"));
    Files.createSymbolicLink(links.resolve("a.png"), input);

    assertThat(Run.of("detect", input, "--draw", sameFolder).expect(0).err()).contains("a-3.png");
    assertThat(Run.of("detect", input, "--draw", links).expect(0).err()).contains("a-2.png");
    assertThat(ImageFiles.read(input).toByteArray()).isEqualTo(PERSON.toByteArray());
    assertThat(ImageFiles.read(neighbour).toByteArray()).isEqualTo(PERSON.toByteArray());
  }

  @Test
  void showsProgressOnlyOnATerminal() throws IOException {
    Path file = photo("a.png");
    Run piped = Run.of("detect", file, "--timings").expect(0);
    Run watched = Run.onTerminal(80, "detect", file).expect(0);
    assertThat(piped.err()).doesNotContain("\r").contains("ms on the device (");
    assertThat(watched.err()).contains("Detecting 100%").endsWith("\r\033[K");
    assertThat(watched.out()).isEqualTo(piped.out());
  }

  @Test
  void takesEveryAwkwardFile() {
    Run run = Run.of("detect", SharedData.path("hog/awkward"), "--scale", "2").expect(0);
    assertThat(run.jsonLines()).hasSize(9);
    assertThat(run.err()).contains("small_77x101.png is smaller than the detector's 64x128 window");
  }

  private static HogSearch.Builder search() {
    return HogSearch.builder();
  }

  private Path photo(String name) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    ImageFiles.write(file, PERSON);
    return file;
  }

  private static List<Box> boxes(JsonObject line) {
    return List.of(new Gson().fromJson(line.get("detections"), Box[].class));
  }
}
