package org.oclvision.pose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;
import static org.oclvision.testing.Refusals.refused;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.oclvision.Accelerator;
import org.oclvision.OclVisionException;
import org.oclvision.Schedule;
import org.oclvision.net.Blob;
import org.oclvision.pose.planted.PlantedMaps;
import org.oclvision.pose.planted.Skeletons;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class PoseDecoderTest {
  private static final PoseOptions DEFAULTS = PoseOptions.defaults();

  @DataProvider
  public Object[][] layouts() {
    return Stream.of(TestDevices.schedules())
        .flatMap(schedule -> Stream.of(BodyLayout.values()).map(it -> new Object[] {schedule, it}))
        .toArray(Object[][]::new);
  }

  /** OpenPose would keep 127 of the 200. The sizes also make the lists grow and shrink. */
  @Test(dataProvider = "layouts")
  public void givesBackThePlantedSkeletons(Schedule schedule, BodyLayout layout) {
    Accelerator accelerator = TestDevices.with(schedule);
    try (PoseDecoder decoder = PoseDecoder.create(accelerator)) {
      for (int[] scene :
          new int[][] {{10, 656, 368}, {200, 1600, 1312}, {0, 64, 48}, {1, 96, 160}}) {
        List<Person> planted = Skeletons.crowd(layout, scene[0], scene[1], scene[2], scene[0]);
        try (Blob maps =
            new PlantedMaps(layout, scene[1], scene[2]).plant(planted).upload(accelerator)) {
          Planted.assertFound(decoder.decode(maps, scene[1], scene[2]), planted, 1);
        }
      }
    }
  }

  @Test
  public void keepsTouchingPeopleApartAndLeavesHiddenPartsOut() {
    SplittableRandom random = new SplittableRandom(1);
    Person whole = Skeletons.standing(BodyLayout.COCO, 150, 30, 300, random);
    Person behind = Skeletons.standing(BodyLayout.COCO, 215, 50, 280, random);
    List<Keypoint> upper = behind.keypoints().stream().filter(it -> it.y() < 220).toList();
    List<Person> planted = List.of(whole, new Person(BodyLayout.COCO, upper, 1));
    PoseAnalysis found =
        analyze(new PlantedMaps(BodyLayout.COCO, 368, 368).plant(planted), DEFAULTS);
    Planted.assertFound(found.people(), planted, 1);
    assertThat(found.candidates()).hasSize(18 + upper.size());
    assertThat(found.heatmaps()).isEmpty();
  }

  @Test
  public void keepsTheLargestPeopleWhenAskedForFewer() {
    SplittableRandom random = new SplittableRandom(1);
    List<Person> planted = new ArrayList<>();
    for (int height : new int[] {120, 300, 160, 240}) {
      planted.add(
          Skeletons.standing(BodyLayout.COCO, 80 + 160 * planted.size(), 20, height, random));
    }
    PlantedMaps maps = new PlantedMaps(BodyLayout.COCO, 656, 368).plant(planted);
    List<Person> two = analyze(maps, PoseOptions.builder().maxPeople(2).build()).people();
    Planted.assertFound(two, List.of(planted.get(1), planted.get(3)), 1);
    assertThat(analyze(maps, DEFAULTS).people()).hasSize(4).containsSubsequence(two);
  }

  /** Code that skips the enlargement makes keypoints jump by 8 pixels. */
  @Test
  public void aPeakMovesSmoothly() {
    List<Float> places = new ArrayList<>();
    for (int step = 0; step <= 16; step++) {
      Keypoint nose = new Keypoint(BodyPart.NOSE, 40.25f + step, 30.25f, 1);
      Person person = new Person(BodyLayout.COCO, List.of(nose), 1);
      List<Keypoint> peaks =
          analyze(new PlantedMaps(BodyLayout.COCO, 96, 64).plant(List.of(person)), DEFAULTS)
              .candidates();
      assertThat(peaks).hasSize(1);
      places.add(peaks.get(0).x());
      if (step > 0) {
        assertThat(places.get(step) - places.get(step - 1)).isBetween(0.04f, 2.1f);
      }
    }
    assertThat((places.get(16) - places.get(0)) / 16).isCloseTo(1, within(1e-3f));
  }

  @Test
  public void flatMapsHaveNoPeaks() {
    PlantedMaps maps = new PlantedMaps(BodyLayout.COCO, 96, 64);
    Arrays.fill(maps.values(), 0.7f);
    assertThat(analyze(maps, DEFAULTS).candidates()).isEmpty();
  }

  @Test
  public void joinsNearPeaksWithoutAField() {
    List<Keypoint> face =
        List.of(
            new Keypoint(BodyPart.NOSE, 100.2f, 100.2f, 1),
            new Keypoint(BodyPart.RIGHT_EYE, 101.2f, 100.2f, 1),
            new Keypoint(BodyPart.LEFT_EYE, 100.2f, 101.2f, 1));
    PlantedMaps maps = new PlantedMaps(BodyLayout.COCO, 656, 368);
    face.forEach(point -> maps.plant(List.of(new Person(BodyLayout.COCO, List.of(point), 1))));
    List<Person> people = analyze(maps, DEFAULTS).people();
    assertThat(people).hasSize(1);
    double peaks = people.get(0).keypoints().stream().mapToDouble(Keypoint::score).sum();
    assertThat((double) people.get(0).score()).isCloseTo((peaks + 2 * 0.05) / 37, within(1e-6));
  }

  @Test
  public void takesOneItemOfABatch() {
    List<Person> planted = Skeletons.crowd(BodyLayout.COCO, 2, 208, 160, 1);
    float[] item = new PlantedMaps(BodyLayout.COCO, 208, 160).plant(planted).values();
    try (PoseDecoder decoder = PoseDecoder.create(TestDevices.best());
        Blob batch = Blob.allocate(TestDevices.best(), 2, 57, 20, 26)) {
      batch.item(1).write(item);
      Planted.assertFound(decoder.decode(batch.item(1), 208, 160), planted, 1);
      refused(() -> decoder.decode(batch, 208, 160), "1 x channels x rows x columns");
    }
  }

  @Test
  public void refusesMapsThatAreNotNumbersOrAreAllPeaks() {
    PlantedMaps broken = new PlantedMaps(BodyLayout.COCO, 96, 64);
    broken.values()[100] = Float.NaN;
    assertThatExceptionOfType(OclVisionException.class)
        .isThrownBy(() -> analyze(broken, DEFAULTS))
        .withMessageContaining("NaN");

    PlantedMaps brokenFields =
        new PlantedMaps(BodyLayout.COCO, 96, 160)
            .plant(Skeletons.crowd(BodyLayout.COCO, 1, 96, 160, 1));
    Arrays.fill(brokenFields.values(), 19 * 12 * 20, 57 * 12 * 20, Float.NaN);
    assertThatExceptionOfType(OclVisionException.class)
        .isThrownBy(() -> analyze(brokenFields, DEFAULTS))
        .withMessageContaining("NaN");

    PlantedMaps noise = new PlantedMaps(BodyLayout.COCO, 1280, 1280);
    SplittableRandom random = new SplittableRandom(1);
    for (int cell = 0; cell < 160 * 160; cell++) {
      noise.values()[cell] = random.nextFloat();
    }
    refused(() -> analyze(noise, DEFAULTS), "peaks of one part, past the limit of 2048");
  }

  @Test
  public void refusesWhatIsNoPoseOutput() {
    Accelerator accelerator = TestDevices.best();
    PoseDecoder decoder = PoseDecoder.create(accelerator);
    try (Blob face = Blob.allocate(accelerator, 1, 71, 4, 4);
        Blob small = new PlantedMaps(BodyLayout.COCO, 32, 32).upload(accelerator);
        Blob large = new PlantedMaps(BodyLayout.COCO, 64, 64).upload(accelerator)) {
      refused(() -> decoder.decode(face, 32, 32), "[71] channels", "COCO has 19 + 38");
      refused(() -> decoder.decode(small, 0, 32), "has no pixels");
      refused(() -> decoder.analyze(List.of(), 32, 32, DEFAULTS), "1 to 8 scales");
      refused(() -> decoder.analyze(List.of(small, large), 32, 32, DEFAULTS), "largest scale");
      decoder.close();
      assertThatIllegalStateException().isThrownBy(() -> decoder.decode(small, 32, 32));
    }
  }

  /** For an image of the input's own size. */
  private static PoseAnalysis analyze(PlantedMaps maps, PoseOptions options) {
    try (PoseDecoder decoder = PoseDecoder.create(TestDevices.best());
        Blob blob = maps.upload(TestDevices.best())) {
      return decoder.analyze(List.of(blob), 8 * blob.size(3), 8 * blob.size(2), options);
    }
  }
}
