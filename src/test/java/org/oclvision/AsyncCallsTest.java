package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.oclvision.testing.Refusals.refused;
import static org.oclvision.testing.TestImages.noise;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.oclvision.depth.Calibration;
import org.oclvision.depth.DepthRegistration;
import org.oclvision.depth.Extrinsics;
import org.oclvision.depth.FrameSize;
import org.oclvision.hog.Descriptors;
import org.oclvision.hog.Grouping;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogExtractor;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;
import org.oclvision.hog.Windows;
import org.oclvision.testing.TestDevices;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;
import org.testng.annotations.Test;

public class AsyncCallsTest {
  private static final int FRAMES = 12;
  private static final Warp TURN = Warp.rotate(10);

  @Test
  public void hogGivesWhatItsBlockingCallsDo() {
    HogSearch all = HogSearch.builder().threshold(-9).grouping(Grouping.none()).build();
    HogModel model = HogModel.people();
    try (HogDetector detector = HogDetector.create(TestDevices.best(), model);
        HogExtractor extractor = HogExtractor.create(TestDevices.best(), model.geometry())) {
      assertSame(PixelFormat.BGR8, f -> detector.detect(f, all), f -> detector.detectAsync(f, all));
      assertSame(
          PixelFormat.BGR8,
          f -> extractor.describe(f, Windows.all()).values(),
          f -> extractor.describeAsync(f, Windows.all()).thenApply(Descriptors::values));
    }
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void warpsAndDepthGiveWhatTheirBlockingCallsDo(Schedule schedule) {
    Lens lens = Lens.of(90, 90, 48, 72);
    FrameSize size = new FrameSize(96, 144);
    Calibration rig = Calibration.of(lens, size, lens, size, Extrinsics.ofTranslation(0.05, 0, 0));
    try (Warper warper = Warper.create(TestDevices.with(schedule));
        DepthRegistration depth = DepthRegistration.create(TestDevices.with(schedule), rig)) {
      assertSame(
          PixelFormat.BGR8,
          f -> warper.apply(TURN, f).toByteArray(),
          f -> warper.applyAsync(TURN, f).thenApply(HostImage::toByteArray));
      assertSame(
          PixelFormat.GRAY16,
          f -> depth.register(f).toByteArray(),
          f -> depth.registerAsync(f).thenApply(HostImage::toByteArray));
    }
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void aCallSeesWhatAnEarlierOneWrites(Schedule schedule) {
    HostImage expected = noise(96, 144, PixelFormat.BGR8, 1);
    try (Warper warper = Warper.create(TestDevices.with(schedule));
        DeviceImage image = TestDevices.with(schedule).upload(expected)) {
      CompletableFuture<DeviceImage> last = null;
      for (int turn = 0; turn < FRAMES; turn++) {
        last = warper.applyAsync(TURN, image, image);
        expected = warper.apply(TURN, expected);
      }
      assertThat(last.join().download().toByteArray()).isEqualTo(expected.toByteArray());
    }
  }

  @Test
  public void closingAFeatureOrItsAcceleratorFinishesItsFrames() {
    HostImage image = noise(96, 144, PixelFormat.BGR8, 1);
    CompletableFuture<HostImage> beforeWarperCloses;
    CompletableFuture<HostImage> beforeAcceleratorCloses;
    try (Accelerator accelerator = Accelerator.open()) {
      try (Warper warper = Warper.create(accelerator)) {
        beforeWarperCloses = warper.applyAsync(TURN, image);
      }
      assertThat(beforeWarperCloses).isCompleted();
      beforeAcceleratorCloses = Warper.create(accelerator).applyAsync(TURN, image);
    }
    assertThat(beforeAcceleratorCloses).isCompleted();
  }

  @Test
  public void aBadFrameFailsItsFuture() {
    try (HogDetector detector = HogDetector.create(TestDevices.best(), HogModel.people())) {
      assertThatThrownBy(detector.detectAsync(noise(64, 128, PixelFormat.GRAY16, 1))::join)
          .hasCauseInstanceOf(IllegalArgumentException.class);
    }
    refused(() -> AcceleratorOptions.builder().framesInFlight(0), "from 1 to 64");
  }

  private static <R> void assertSame(
      PixelFormat format,
      Function<HostImage, R> blocking,
      Function<HostImage, CompletableFuture<R>> asynchronous) {
    List<HostImage> frames =
        IntStream.range(0, FRAMES).mapToObj(i -> noise(96, 144, format, i)).toList();
    List<CompletableFuture<R>> results = frames.stream().map(asynchronous).toList();
    for (int i = 0; i < FRAMES; i++) {
      assertThat(results.get(i).join()).isEqualTo(blocking.apply(frames.get(i)));
    }
  }
}
