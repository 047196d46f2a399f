package org.oclvision.hog;

import static org.oclvision.hog.OpenCvHog.assertSameBoxes;
import static org.oclvision.hog.OpenCvHog.assertSameDescriptors;

import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.Schedule;
import org.oclvision.testing.Oclgrind;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** The kernels have no races and stay inside their buffers. */
public class HogOclgrindTest {
  enum Case {
    /** Two tiles across, two patches down, and two levels. */
    DEFAULT(HogGeometry.builder(), 141, 190, PixelFormat.BGR8),
    UNEVEN_BLOCKS(
        HogGeometry.builder().cell(3, 5).block(9, 10).blockStride(5, 4).window(19, 22).bins(5),
        150,
        31,
        PixelFormat.GRAY8),
    TOO_LARGE_FOR_TILES(
        HogGeometry.builder()
            .cell(10, 10)
            .block(20, 20)
            .blockStride(20, 20)
            .window(20, 40)
            .bins(48),
        47,
        61,
        PixelFormat.BGR8);

    private final HogGeometry geometry;
    private final int width;
    private final int height;
    private final PixelFormat format;

    Case(HogGeometry.Builder geometry, int width, int height, PixelFormat format) {
      this.geometry = geometry.build();
      this.width = width;
      this.height = height;
      this.format = format;
    }
  }

  @Test(groups = "slow", dataProvider = "schedules", dataProviderClass = Oclgrind.class)
  public void theSimulatorFindsNothing(Schedule schedule) {
    for (Case chosen : Case.values()) {
      Oclgrind.assertRanEveryKernel(
          Oclgrind.run(schedule, HogOclgrindTest.class, chosen.name()), "hog");
    }
  }

  public static void main(String[] arguments) {
    Case chosen = Case.valueOf(arguments[0]);
    HostImage image = HogScenes.textured(chosen.width, chosen.height, chosen.format, 1);
    HogModel model = OpenCvHog.randomModel(chosen.geometry, 1);
    OpenCvHog oracle = new OpenCvHog(model);
    HogSearch search =
        HogSearch.builder().scale(1.4).threshold(-1e9).grouping(Grouping.none()).build();
    HostImage window =
        image.region(1, 1, chosen.geometry.window().width(), chosen.geometry.window().height());
    try (HogDetector detector = HogDetector.create(TestDevices.best(), model);
        HogExtractor extractor = HogExtractor.create(TestDevices.best(), chosen.geometry)) {
      assertSameBoxes(detector.detect(image, search), oracle.detect(image, search, 0, false), -1e9);
      assertSameDescriptors(extractor.describe(window), oracle.describe(window, Windows.all()));
    }
  }
}
