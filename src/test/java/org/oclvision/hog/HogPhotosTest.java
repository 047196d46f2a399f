package org.oclvision.hog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.hog.OpenCvHog.assertSameBoxes;
import static org.oclvision.hog.OpenCvHog.assertSameDescriptors;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.bytedeco.opencv.global.opencv_imgcodecs;
import org.oclvision.HostImage;
import org.oclvision.Schedule;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** Real photos against OpenCV, and what people have reported about its HOG. */
public class HogPhotosTest {
  private static final String STREET = "people/vtest_600.png";
  private static final HogSearch RAW = HogSearch.builder().grouping(Grouping.none()).build();

  @Test
  public void everyPhotoMatchesInColourAndGrey() throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.list(SharedData.path("hog/people"))) {
      files = all.filter(file -> !file.toString().endsWith(".csv")).sorted().toList();
    }
    OpenCvHog oracle = new OpenCvHog(HogModel.people());
    HogSearch low = RAW.toBuilder().threshold(-1).build();
    int people = 0;
    try (HogDetector detector = HogDetector.create(TestDevices.best(), HogModel.people());
        HogExtractor extractor =
            HogExtractor.create(TestDevices.best(), HogModel.people().geometry())) {
      for (Path file : files) {
        for (int mode : List.of(opencv_imgcodecs.IMREAD_COLOR, opencv_imgcodecs.IMREAD_GRAYSCALE)) {
          HostImage photo = HogScenes.photo(file, mode);
          assertSameBoxes(detector.detect(photo, low), oracle.detect(photo, low, 0, false), -1);
          List<Detection> grouped = detector.detect(photo);
          assertSameBoxes(grouped, oracle.detect(photo, RAW, 2, false), 0);
          people += grouped.size();
          Windows apart = Windows.every(48, 96).padded(16, 32);
          assertSameDescriptors(
              extractor.describe(photo, apart).values(), oracle.describe(photo, apart));
        }
      }
    }
    assertThat(people).isGreaterThan(files.size());
  }

  @Test
  public void daimlerAndMeanShiftMatch() {
    HostImage street = HogScenes.photo(STREET);
    HogSearch search = HogSearch.builder().scale(1.1).grouping(Grouping.meanShift(0)).build();
    try (HogDetector detector = HogDetector.create(TestDevices.best(), HogModel.daimler())) {
      List<Detection> found = detector.detect(street, search);
      assertThat(found).isNotEmpty();
      assertSameBoxes(found, new OpenCvHog(HogModel.daimler()).detect(street, search, 0, true), 0);
    }
  }

  /** OpenCV gets the same weights from a bias that is raised by as much. */
  @Test
  public void meanShiftBelowZeroFindsOpenCvsPeaksInManyHits() {
    HostImage street = HogScenes.photo(STREET);
    HogModel people = HogModel.people();
    float[] raised = Arrays.copyOf(people.weights(), people.geometry().descriptorLength() + 1);
    raised[raised.length - 1] = (float) (people.bias() + 2.2);
    List<Detection> expected =
        new OpenCvHog(HogModel.of(people.geometry(), raised)).detect(street, RAW, 0.5, true);
    HogSearch low = HogSearch.builder().threshold(-2.2).grouping(Grouping.meanShift(0.5)).build();
    try (HogDetector detector = HogDetector.create(TestDevices.best(), people)) {
      List<Detection> found = detector.detect(street, low);
      assertThat(found.stream().mapToInt(Detection::hits).sum())
          .isGreaterThan(MeanShift.MAX_LONE_CLIMBS);
      OpenCvHog.assertNearBoxes(found, expected, 1e-3);
    }
  }

  /** OpenCV ends the JVM on this one. */
  @Test
  public void imageSmallerThanTheWindowGivesNothing() {
    HogSearch search = HogSearch.builder().stride(4, 4).padding(8, 8).threshold(-100).build();
    try (HogDetector detector = HogDetector.create(TestDevices.best(), HogModel.people())) {
      assertThat(detector.detect(HogScenes.photo("awkward/small_77x101.png"), search)).isEmpty();
    }
  }

  /** OpenCV's OpenCL path drops scores and padding, and leaves colour to the CPU. */
  @Test(dataProviderClass = TestDevices.class, dataProvider = "schedules")
  public void everyScheduleGivesScoresAndPaddingInColour(Schedule schedule) {
    HostImage street = HogScenes.photo(STREET);
    var device = TestDevices.with(schedule);
    try (HogDetector detector = HogDetector.create(device, HogModel.people());
        HogExtractor extractor = HogExtractor.create(device, HogModel.people().geometry())) {
      List<Detection> people = detector.detect(street);
      assertThat(people).isNotEmpty();
      assertSameBoxes(people, new OpenCvHog(HogModel.people()).detect(street, RAW, 2, false), 0);
      assertThat(extractor.describe(street, Windows.every(64, 64).padded(32, 32)).count())
          .isEqualTo(117);
      assertThat(device.time(() -> detector.detect(street)).stages())
          .containsKeys("pack", "blocks", "score");
    }
  }

  @Test
  public void loneHitsAndFloodsSurviveTheOtherGroupings() {
    HostImage street = HogScenes.photo(STREET);
    HogSearch.Builder flood = HogSearch.builder().threshold(-100).scale(1.2);
    try (HogDetector detector = HogDetector.create(TestDevices.best(), HogModel.people())) {
      List<Detection> merged = detector.detect(street, flood.build());
      assertThat(merged).hasSize(1);
      assertThat(merged.get(0)).extracting("x", "y", "width", "height").contains(339, 200, 87, 173);
      assertThat(merged.get(0).hits()).isGreaterThan(5000);
      HostImage crop = street.region(300, 200, 64, 128);
      assertThat(detector.detect(crop, flood.build())).isEmpty();

      HogSearch apart = flood.grouping(Grouping.suppressOverlaps(0.3)).build();
      assertThat(detector.detect(street, apart)).hasSizeGreaterThan(20);
      assertThat(detector.detect(crop, apart)).hasSize(1);
    }
  }

  @Test
  public void trainedSvmFileFiresWithTheRightSign() {
    HogModel model =
        HogModel.read(
            SharedData.path("hog/detectors/svm2_people_64x128.xml"),
            HogGeometry.builder().gamma(false).build());
    try (HogDetector detector = HogDetector.create(TestDevices.best(), model)) {
      assertThat(detector.score(HogScenes.photo(STREET), Windows.all(), 0)).hasSize(30);
    }
  }
}
