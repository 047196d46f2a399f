package org.oclvision.cli.tune;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.DeviceImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.Schedule;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.cli.support.Owner;
import org.oclvision.hog.Detection;
import org.oclvision.hog.Grouping;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;

/** Finding people in a drawn street. */
final class HogWorkload implements Workload {
  private static final HogSearch EVERY_WINDOW =
      HogSearch.builder().threshold(Double.NEGATIVE_INFINITY).grouping(Grouping.none()).build();

  @Override
  public List<String> prefixes() {
    return List.of("hog");
  }

  @Override
  public List<Knob> knobs(Schedule schedule) {
    if (schedule == Schedule.CPU) {
      return List.of(
          Knob.of("hog.TILE_COLUMNS", 128, 256, 512),
          Knob.of("hog.TILES_PER_UNIT", 8, 32),
          Knob.of("hog.SCORE_ROWS", 4, 6, 8),
          Knob.of("hog.PASS_MEGABYTES", 4, 16, 64));
    }
    return List.of(
        Knob.of("hog.TILE_COLUMNS", 64, 128, 256),
        Knob.of("hog.TILES_PER_UNIT", 4, 8, 12, 24),
        Knob.of("hog.SCORE_ROWS", 4, 8, 12, 16),
        Knob.of("hog.SCORE_PATCHES", 16, 32, 64),
        Knob.of("hog.SCORE_SLICES", 2, 4, 6, 12));
  }

  @Override
  public double tolerance() {
    return 1e-4;
  }

  @Override
  public Trial prepare(Accelerator accelerator, Owner owner, boolean small) {
    HogDetector detector = owner.own(HogDetector.create(accelerator, HogModel.people()));
    DeviceImage street =
        owner.own(
            accelerator.upload(small ? StreetScene.draw(768, 576) : StreetScene.draw(1920, 1080)));
    return new Trial(
        () -> detector.detect(street),
        () -> scores(detector, street),
        () -> otherScores(accelerator));
  }

  private static float[] otherScores(Accelerator accelerator) {
    List<float[]> scores = new ArrayList<>();
    try (HogDetector detector = HogDetector.create(accelerator, HogModel.daimler())) {
      scores.add(scores(detector, Samples.noise(611, 203, PixelFormat.GRAY8)));
      scores.add(scores(detector, Samples.noise(49, 301, PixelFormat.GRAY8)));
    }
    return Samples.joined(scores);
  }

  private static float[] scores(HogDetector detector, PixelImage image) {
    List<Detection> windows = new ArrayList<>(detector.detect(image, EVERY_WINDOW));
    // By place, since two nearly equal scores may come in either order.
    windows.sort(
        Comparator.comparingInt(Detection::width)
            .thenComparingInt(Detection::height)
            .thenComparingInt(Detection::y)
            .thenComparingInt(Detection::x)
            .thenComparingDouble(Detection::score));
    float[] scores = new float[windows.size()];
    for (int i = 0; i < scores.length; i++) {
      scores[i] = (float) windows.get(i).score();
    }
    return scores;
  }
}
