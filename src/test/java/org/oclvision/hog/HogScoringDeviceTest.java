package org.oclvision.hog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.oclvision.hog.OpenCvHog.assertSameBoxes;
import static org.oclvision.hog.OpenCvHog.assertSameWindows;

import java.util.List;
import java.util.stream.IntStream;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.Schedule;
import org.oclvision.hog.Windows.Corner;
import org.oclvision.internal.Internals;
import org.oclvision.testing.Oclgrind;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

/** Blocks from one accelerator, and scores from the pipelined kernel on another. */
public class HogScoringDeviceTest {
  private static final HogModel PEOPLE = HogModel.people();
  private static final HostImage SCENE = HogScenes.textured(335, 250, PixelFormat.BGR8, 1);
  private static final HogSearch EVERYTHING =
      HogSearch.builder().threshold(-100).scale(1.2).grouping(Grouping.none()).build();

  private Accelerator scoring;

  @BeforeClass(alwaysRun = true)
  public void open() {
    scoring = Accelerator.open();
  }

  @AfterClass(alwaysRun = true)
  public void close() {
    scoring.close();
  }

  @Test(dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void everyKindOfSearchMatchesOpenCv(Schedule schedule) {
    try (HogDetector detector = HogDetector.create(TestDevices.with(schedule), scoring, PEOPLE)) {
      assertMatchesOpenCv(detector);
    }
  }

  /**
   * Strides, lists, several strips, and several passes with more hits than the first list holds.
   */
  static void assertMatchesOpenCv(HogDetector detector) {
    OpenCvHog oracle = new OpenCvHog(detector.model());
    HostImage wide = HogScenes.textured(2400, 250, PixelFormat.BGR8, 2);
    assertSameBoxes(
        detector.detect(wide, EVERYTHING), oracle.detect(wide, EVERYTHING, 0, false), -100);
    assertSameWindows(
        detector.score(wide, Windows.every(16, 24), -100),
        oracle.score(wide, Windows.every(16, 24), -100));
    for (Windows windows :
        List.of(
            Windows.every(4, 6).padded(5, 3),
            Windows.every(63, 37),
            Windows.at(List.of(new Corner(271, 122), new Corner(-8, -5))).padded(8, 8))) {
      assertSameWindows(detector.score(SCENE, windows, -100), oracle.score(SCENE, windows, -100));
    }
    HogSearch some = EVERYTHING.toBuilder().threshold(-3).build();
    assertSameBoxes(detector.detect(SCENE, some), oracle.detect(SCENE, some, 0, false), -3);
    assertThat(detector.detect(SCENE.region(0, 0, 9, 9))).isEmpty();
  }

  @Test(groups = "slow")
  public void aWindowOfOneBlockMatchesOpenCv() {
    HogModel model = OpenCvHog.randomModel(HogGeometry.builder().window(16, 16).build(), 1);
    try (HogDetector detector = HogDetector.create(TestDevices.best(), scoring, model)) {
      assertSameWindows(
          detector.score(SCENE, Windows.all(), -100),
          new OpenCvHog(model).score(SCENE, Windows.all(), -100));
    }
  }

  @Test
  public void eachBlockIsInOnePassOnce() {
    HogProgram program =
        new HogProgram(PEOPLE.geometry(), scoring.device(), Internals.session(scoring).tuning());
    var request = new WindowLayout.Request(3840, 2160, Windows.all(), 2, 3);
    PlanTable table =
        new PlanTable(program, new WindowLayout(PEOPLE.geometry(), request), PlanTable.Use.SENT);
    assertThat(table.passes())
        .extracting(PlanTable.Pass::values)
        .containsExactly(479 * 269 * 36, 239 * 134 * 36, 119 * 66 * 36);
  }

  @Test
  public void threadsShareADetectorThatAllocatesNothingOnceWarm() {
    try (HogDetector detector = HogDetector.create(TestDevices.best(), scoring, PEOPLE)) {
      List<Detection> first = detector.detect(SCENE, EVERYTHING);
      detector.detect(SCENE, EVERYTHING);
      long allocations = scoring.usage().allocations();
      assertThat(detector.detect(SCENE, EVERYTHING)).isEqualTo(first);
      assertThat(scoring.usage().allocations()).isEqualTo(allocations);
      assertThat(IntStream.range(0, 8).parallel().mapToObj(i -> detector.detect(SCENE, EVERYTHING)))
          .containsOnly(first);
    }
  }

  @Test
  public void aClosedScoringDeviceAndAHugeWindowAreRefused() {
    Accelerator closing = Accelerator.open();
    try (HogDetector detector = HogDetector.create(TestDevices.best(), closing, PEOPLE)) {
      closing.close();
      assertThatIllegalStateException().isThrownBy(() -> detector.detect(SCENE));
    }
    HogModel huge = OpenCvHog.randomModel(HogGeometry.builder().window(256, 256).build(), 1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> HogDetector.create(TestDevices.best(), scoring, huge))
        .withMessageContaining("up to 512 blocks");
  }

  @Test(groups = "slow")
  public void theSimulatorFindsNothingWithUnevenBlocks() {
    Oclgrind.run(Schedule.GPU, HogScoringDeviceTest.class);
  }

  public static void main(String[] arguments) {
    HogGeometry geometry =
        HogGeometry.builder()
            .cell(3, 5)
            .block(9, 10)
            .blockStride(5, 4)
            .window(19, 22)
            .bins(5)
            .build();
    HogModel model = OpenCvHog.randomModel(geometry, 1);
    HostImage image = HogScenes.textured(50, 31, PixelFormat.GRAY8, 1);
    try (HogDetector detector = HogDetector.create(TestDevices.best(), TestDevices.best(), model)) {
      assertSameBoxes(
          detector.detect(image, EVERYTHING),
          new OpenCvHog(model).detect(image, EVERYTHING, 0, false),
          -100);
    }
  }
}
