package org.oclvision.pose;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a network's channels mean: a heatmap for each part, one for the background, and then two for
 * each limb's field.
 */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
public enum BodyLayout {
  /** 18 parts in 57 channels. */
  COCO(
      """
      NOSE NECK RIGHT_SHOULDER RIGHT_ELBOW RIGHT_WRIST LEFT_SHOULDER LEFT_ELBOW LEFT_WRIST
      RIGHT_HIP RIGHT_KNEE RIGHT_ANKLE LEFT_HIP LEFT_KNEE LEFT_ANKLE
      RIGHT_EYE LEFT_EYE RIGHT_EAR LEFT_EAR
      """,
      """
      1-2:12 1-5:20 2-3:14 3-4:16 5-6:22 6-7:24 1-8:0 8-9:2 9-10:4 1-11:6 11-12:8 12-13:10
      1-0:28 0-14:30 14-16:34 0-15:32 15-17:36 2-16:18 5-17:26
      """),
  /** 25 parts, with the feet, in 78 channels. */
  BODY_25(
      """
      NOSE NECK RIGHT_SHOULDER RIGHT_ELBOW RIGHT_WRIST LEFT_SHOULDER LEFT_ELBOW LEFT_WRIST
      MID_HIP RIGHT_HIP RIGHT_KNEE RIGHT_ANKLE LEFT_HIP LEFT_KNEE LEFT_ANKLE
      RIGHT_EYE LEFT_EYE RIGHT_EAR LEFT_EAR
      LEFT_BIG_TOE LEFT_SMALL_TOE LEFT_HEEL RIGHT_BIG_TOE RIGHT_SMALL_TOE RIGHT_HEEL
      """,
      """
      1-8:0 1-2:14 1-5:22 2-3:16 3-4:18 5-6:24 6-7:26 8-9:6 9-10:2 10-11:4 8-12:8 12-13:10 13-14:12
      1-0:30 0-15:32 15-17:36 0-16:34 16-18:38 2-17:20 5-18:28
      14-19:40 19-20:42 14-21:44 11-22:46 22-23:48 11-24:50
      """),
  /** 15 parts in 44 channels. */
  MPI(
      """
      HEAD NECK RIGHT_SHOULDER RIGHT_ELBOW RIGHT_WRIST LEFT_SHOULDER LEFT_ELBOW LEFT_WRIST
      RIGHT_HIP RIGHT_KNEE RIGHT_ANKLE LEFT_HIP LEFT_KNEE LEFT_ANKLE CHEST
      """,
      """
      0-1:0 1-2:2 2-3:4 3-4:6 1-5:8 5-6:10 6-7:12 1-14:14 14-8:16 8-9:18 9-10:20
      14-11:22 11-12:24 12-13:26
      """);

  /**
   * Two parts that a field joins.
   *
   * @param from an index into {@link #parts()}, like {@code to}
   * @param channel of the field's x; the next holds its y
   */
  public record Limb(int from, int to, int channel) {}

  private final List<BodyPart> parts;
  private final List<Limb> limbs;

  /** A limb is FROM-TO:FIELD, where the first field's channel is 0. */
  BodyLayout(String partNames, String limbTable) {
    parts = words(partNames).map(BodyPart::valueOf).toList();
    int[] numbers = words(limbTable).mapToInt(Integer::parseInt).toArray();
    List<Limb> parsed = new ArrayList<>();
    for (int i = 0; i < numbers.length; i += 3) {
      parsed.add(new Limb(numbers[i], numbers[i + 1], parts.size() + 1 + numbers[i + 2]));
    }
    limbs = List.copyOf(parsed);
  }

  /** In the order of their heatmaps, and of OpenPose's JSON. */
  public List<BodyPart> parts() {
    return parts;
  }

  public List<Limb> limbs() {
    return limbs;
  }

  /** All of them: heatmaps, the background and fields. */
  public int channels() {
    return heatmapChannels() + fieldChannels();
  }

  int heatmapChannels() {
    return parts.size() + 1;
  }

  int fieldChannels() {
    return 2 * limbs.size();
  }

  static Optional<BodyLayout> withChannels(int count) {
    return Arrays.stream(values()).filter(layout -> layout.channels() == count).findFirst();
  }

  /** For messages. */
  static String describeAll() {
    return String.join(
        ", ",
        Arrays.stream(values())
            .map(it -> "%s has %s + %s".formatted(it, it.heatmapChannels(), it.fieldChannels()))
            .toList());
  }

  private static Stream<String> words(String text) {
    return Arrays.stream(text.split("\\W+"));
  }
}
