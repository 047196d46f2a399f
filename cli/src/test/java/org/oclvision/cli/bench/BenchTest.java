package org.oclvision.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.xml.parsers.DocumentBuilderFactory;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.cli.FolderTest;
import org.oclvision.cli.Run;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.hog.Detection;
import org.oclvision.opencv.ImageFiles;
import org.testng.annotations.Test;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

public class BenchTest extends FolderTest {
  record Saved(List<Section> sections) {}

  @Test(groups = "slow")
  void timesHogBesideBothOfOpenCvsPaths() throws Exception {
    Path image = folder.resolve("scene.png");
    Path json = folder.resolve("report.json");
    Path chart = folder.resolve("chart.svg");
    ImageFiles.write(image, StreetScene.draw(240, 500));
    Run run =
        Run.of(
            "bench",
            "hog",
            "--image",
            image,
            "--repeat=2",
            "--seconds=0",
            "--json",
            json,
            "--chart",
            chart);

    assertThat(run.expect(0).out()).contains("240x500 colour", "240x500 grey", "Agrees: ");
    List<Section> sections = new Gson().fromJson(Files.readString(json), Saved.class).sections();
    assertThat(sections).map(section -> section.rows().size()).containsExactly(4, 5);
    for (Section section : sections) {
      assertThat(section.rows()).allMatch(row -> row.time().runs() == 2 && row.ratio() > 0);
      assertThat(section.checks()).singleElement().matches(Section.Check::passed);
      assertThat(section.stagesMs()).isNotEmpty();
    }
    assertThat(parse(Files.readString(chart)).getElementsByTagName("rect").getLength())
        .isEqualTo(10);
    // The default sizes make OpenCV take the device twice.
    Run again = Run.of("bench", "hog", "--image", image, "--repeat=1", "--seconds=0");
    assertThat(again.expect(0).out()).contains("OpenCV OpenCL, from a Mat");
  }

  @Test
  void refusesBeforeItMeasures() throws Exception {
    Path small = folder.resolve("small.png");
    ImageFiles.write(small, HostImage.allocate(77, 101, PixelFormat.BGR8));
    assertThat(Run.of("bench", "hog", "--image", small).expect(1).err()).contains("smaller than");
    assertThat(Run.of("bench", "--image", small, "--json", small).expect(2).err())
        .contains("would be overwritten");
    Path model = Files.writeString(folder.resolve("pose.onnx"), "weights");
    assertThat(Run.of("bench", "pose", "--pose-model", model, "--json", model).expect(2).err())
        .contains("would be overwritten");
    assertThat(Run.of("bench", "--json", folder.resolve("no/a.json")).expect(1).err())
        .contains("folder does not exist");
  }

  @Test
  void reportsRatiosAndAbsentBackEnds() throws Exception {
    Section section = new Section("<b> & \1 \uffff job", "0: a device");
    section.ours("ours", Timing.of(List.of(9.0, 2.0, 1.0)));
    section.rival("theirs", Timing.of(List.of(4.0, 5.0, 7.0, 100.0)));
    section.ifPresent(
        "CUDA",
        () -> {
          throw new AbsentException("no driver");
        });

    assertThat(section.toString().replaceAll(" +", " "))
        .contains("ours 2 1 3 1x", "theirs 6 4 4 3x", "CUDA is absent: no driver");
    Document chart = parse(BarChart.svg(List.of(section)));
    assertThat(chart.getElementsByTagName("text").item(0).getTextContent())
        .isEqualTo("<b> & <U+0001> <U+FFFF> job");
  }

  @Test
  void leavesTheFirstRunOutOfTheTimes() {
    Stopwatch stopwatch = new Stopwatch();
    stopwatch.seconds = 0;
    stopwatch.repeat = 3;
    AtomicInteger calls = new AtomicInteger();
    assertThat(stopwatch.time(calls::incrementAndGet).runs()).isEqualTo(3);
    assertThat(calls).hasValue(4);
  }

  @Test
  void noticesBoxesAndScoresThatDiffer() {
    List<Detection> ours = List.of(box(0, 1));
    assertThat(BoxAgreement.of(ours, List.of(box(0, 1.00005), box(8, 0.00005))).isWithinTolerance())
        .isTrue();
    assertThat(BoxAgreement.of(ours, List.of(box(0, 1.001))).isWithinTolerance()).isFalse();
    assertThat(BoxAgreement.of(ours, List.of(box(8, 1))).isWithinTolerance()).isFalse();
    assertThat(BoxAgreement.of(ours, List.of()).isWithinTolerance()).isFalse();
  }

  private static Detection box(int x, double score) {
    return new Detection(x, 0, 64, 128, score, 1);
  }

  private static Document parse(String svg) throws Exception {
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(new InputSource(new StringReader(svg)));
  }
}
