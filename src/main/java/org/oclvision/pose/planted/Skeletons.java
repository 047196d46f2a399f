package org.oclvision.pose.planted;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.BodyPart;
import org.oclvision.pose.Keypoint;
import org.oclvision.pose.Person;

/** Made-up people, who stand upright and face the camera. */
public final class Skeletons {
  /** In a person's heights: how far a part is from the middle, and below the top of the head. */
  private record Place(double across, double down) {}

  /** The room that each person of a crowd gets, in heights. */
  private static final double ROOM_ACROSS = 0.8;

  private static final double ROOM_DOWN = 1.3;
  private static final double SWAY = 0.015;

  private Skeletons() {}

  /** One with every part, each up to a few hundredths of the height out of place. */
  public static Person standing(
      BodyLayout layout, double centreX, double top, double height, SplittableRandom random) {
    List<Keypoint> keypoints = new ArrayList<>();
    for (BodyPart part : layout.parts()) {
      Place place = placeOf(part);
      double across = part.name().startsWith("RIGHT") ? -place.across : place.across;
      keypoints.add(
          new Keypoint(
              part,
              (float) (centreX + height * (across + random.nextDouble(-SWAY, SWAY))),
              (float) (top + height * (place.down + random.nextDouble(-SWAY, SWAY))),
              (float) random.nextDouble(0.8, 1)));
    }
    return new Person(layout, keypoints, 1);
  }

  /** Rows of people who do not touch, as large as fits. */
  public static List<Person> crowd(BodyLayout layout, int count, int width, int height, long seed) {
    int columns = 1;
    for (int tried = 2; tried <= count; tried++) {
      if (heightFor(count, tried, width, height) > heightFor(count, columns, width, height)) {
        columns = tried;
      }
    }
    double tall = heightFor(count, columns, width, height);
    SplittableRandom random = new SplittableRandom(seed);
    List<Person> people = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int row = i / columns;
      double top = (row * ROOM_DOWN + (ROOM_DOWN - 1) / 2) * tall;
      people.add(standing(layout, (i % columns + 0.5) * width / columns, top, tall, random));
    }
    return people;
  }

  private static double heightFor(int count, int columns, int width, int height) {
    int rows = Math.max(1, (count + columns - 1) / columns);
    return Math.min(width / (columns * ROOM_ACROSS), height / (rows * ROOM_DOWN));
  }

  private static Place placeOf(BodyPart part) {
    return switch (part) {
      case HEAD -> new Place(0, 0.02);
      case LEFT_EYE, RIGHT_EYE -> new Place(0.025, 0.055);
      case LEFT_EAR, RIGHT_EAR -> new Place(0.06, 0.075);
      case NOSE -> new Place(0, 0.095);
      case NECK -> new Place(0, 0.19);
      case LEFT_SHOULDER, RIGHT_SHOULDER -> new Place(0.095, 0.205);
      case CHEST -> new Place(0, 0.34);
      case LEFT_ELBOW, RIGHT_ELBOW -> new Place(0.13, 0.35);
      case LEFT_WRIST, RIGHT_WRIST -> new Place(0.13, 0.48);
      case MID_HIP -> new Place(0, 0.52);
      case LEFT_HIP, RIGHT_HIP -> new Place(0.05, 0.52);
      case LEFT_KNEE, RIGHT_KNEE -> new Place(0.055, 0.74);
      case LEFT_ANKLE, RIGHT_ANKLE -> new Place(0.07, 0.94);
      case LEFT_HEEL, RIGHT_HEEL -> new Place(0.05, 0.985);
      case LEFT_BIG_TOE, RIGHT_BIG_TOE -> new Place(0.09, 1);
      case LEFT_SMALL_TOE, RIGHT_SMALL_TOE -> new Place(0.14, 0.99);
    };
  }
}
