package org.oclvision.pose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.oclvision.pose.BodyPart.LEFT_ANKLE;
import static org.oclvision.pose.BodyPart.LEFT_BIG_TOE;
import static org.oclvision.pose.BodyPart.LEFT_HEEL;
import static org.oclvision.pose.BodyPart.LEFT_HIP;
import static org.oclvision.pose.BodyPart.LEFT_KNEE;
import static org.oclvision.pose.BodyPart.MID_HIP;
import static org.oclvision.pose.BodyPart.NECK;
import static org.oclvision.pose.BodyPart.NOSE;
import static org.oclvision.pose.BodyPart.RIGHT_EAR;
import static org.oclvision.pose.BodyPart.RIGHT_ELBOW;
import static org.oclvision.pose.BodyPart.RIGHT_EYE;
import static org.oclvision.pose.BodyPart.RIGHT_SHOULDER;
import static org.oclvision.pose.BodyPart.RIGHT_WRIST;

import java.util.ArrayList;
import java.util.List;
import org.testng.annotations.Test;

/** Each rule of joining and filtering, on a few peaks. A peak's x is its number. */
public class AssemblyTest {
  private static final BodyLayout LAYOUT = BodyLayout.BODY_25;

  private static final class Scene {
    final List<Keypoint> peaks = new ArrayList<>();
    final List<Candidates.Link> links = new ArrayList<>();

    Scene(BodyPart... parts) {
      for (BodyPart part : parts) {
        peaks.add(new Keypoint(part, peaks.size(), 0, 0.5f));
      }
    }

    Scene link(int from, int to, double score) {
      for (int kind = 0; kind < LAYOUT.limbs().size(); kind++) {
        BodyLayout.Limb limb = LAYOUT.limbs().get(kind);
        if (LAYOUT.parts().get(limb.from()) == peaks.get(from).part()
            && LAYOUT.parts().get(limb.to()) == peaks.get(to).part()) {
          links.add(Candidates.Link.of(peaks, kind, from, to, (float) score));
          return this;
        }
      }
      throw new AssertionError("no limb joins those parts");
    }

    List<Person> people(boolean lenient) {
      PoseOptions options = PoseOptions.builder().maximizePositives(lenient).build();
      return Assembly.people(
          LAYOUT, new Candidates(peaks, links), Thresholds.of(LAYOUT, false, options));
    }

    List<List<Integer>> groups(boolean lenient) {
      return people(lenient).stream()
          .map(person -> person.keypoints().stream().map(it -> (int) it.x()).sorted().toList())
          .toList();
    }
  }

  @Test
  public void theBetterLimbTakesAPartAndTheOtherIsDropped() {
    Scene scene = new Scene(NECK, RIGHT_SHOULDER, RIGHT_ELBOW, RIGHT_ELBOW);
    scene.link(1, 2, 0.6).link(0, 1, 0.9).link(1, 3, 0.7);
    assertThat(scene.groups(false)).containsExactly(List.of(0, 1, 3));
    assertThat(scene.people(false).get(0).score()).isCloseTo((1.5f + 1.6f) / 51, within(1e-6f));
  }

  @Test
  public void peakScoresCountATenthInTheRanking() {
    Scene scene = new Scene(NECK, RIGHT_SHOULDER, RIGHT_ELBOW);
    scene.peaks.add(new Keypoint(RIGHT_ELBOW, 3, 0, 1));
    scene.link(0, 1, 0.9).link(1, 2, 0.7);
    assertThat(scene.link(1, 3, 0.64).groups(false)).containsExactly(List.of(0, 1, 2));
    assertThat(scene.link(1, 3, 0.66).groups(false)).containsExactly(List.of(0, 1, 3));
  }

  @Test
  public void aTieGoesToTheLaterPeak() {
    Scene scene = new Scene(NECK, RIGHT_SHOULDER, RIGHT_ELBOW, RIGHT_ELBOW);
    scene.link(0, 1, 0.9).link(1, 2, 0.7).link(1, 3, 0.7);
    assertThat(scene.groups(false)).containsExactly(List.of(0, 1, 3));
  }

  @Test
  public void aLimbWithinOnePersonAddsItsScore() {
    Scene scene = new Scene(NECK, RIGHT_SHOULDER, NOSE, RIGHT_EYE, RIGHT_EAR);
    scene.link(0, 1, 0.9).link(0, 2, 0.9).link(2, 3, 0.9).link(3, 4, 0.9).link(1, 4, 0.3);
    assertThat(scene.people(false).get(0).score()).isCloseTo((2.5f + 3.9f) / 51, within(1e-6f));
  }

  @Test
  public void piecesFuseIntoTheOlderUnlessTheyShareAPart() {
    Scene scene =
        new Scene(RIGHT_ELBOW, RIGHT_WRIST, NECK, NOSE, RIGHT_EYE, NECK, RIGHT_SHOULDER, RIGHT_EAR);
    scene.link(0, 1, 0.9).link(2, 3, 0.8).link(3, 4, 0.8).link(4, 7, 0.8).link(5, 6, 0.7);
    scene.link(6, 0, 0.6).link(6, 7, 0.5);
    assertThat(scene.groups(false)).containsExactly(List.of(0, 1, 5, 6), List.of(2, 3, 4, 7));
    assertThat(scene.people(false).get(0).score()).isCloseTo((2 + 2.2f) / 51, within(1e-6f));
  }

  @Test
  public void fewPartsOrLowScoresPassOnlyWhenMaximizing() {
    Scene pair = new Scene(NECK, NOSE).link(0, 1, 0.9);
    assertThat(pair.groups(false)).isEmpty();
    assertThat(pair.groups(true)).hasSize(1);

    Scene faint = new Scene(NECK, NOSE, RIGHT_EYE);
    faint.peaks.replaceAll(it -> new Keypoint(it.part(), it.x(), 0, 0.2f));
    assertThat(faint.link(0, 1, 0.3).link(1, 2, 0.29).groups(false)).isEmpty();
    assertThat(faint.groups(true)).hasSize(1);
  }

  @Test
  public void aLegAloneCountsOnlyIfNobodyElseIsThere() {
    Scene scene =
        new Scene(
            MID_HIP,
            LEFT_HIP,
            LEFT_KNEE,
            LEFT_ANKLE,
            LEFT_BIG_TOE,
            LEFT_HEEL,
            NECK,
            NOSE,
            RIGHT_EYE,
            NECK);
    scene.link(0, 1, 0.9).link(1, 2, 0.9).link(2, 3, 0.9).link(3, 4, 0.9).link(3, 5, 0.9);
    assertThat(scene.groups(false)).containsExactly(List.of(0, 1, 2, 3, 4, 5));
    scene.link(6, 7, 0.8).link(7, 8, 0.8);
    assertThat(scene.groups(false)).containsExactly(List.of(6, 7, 8));
    assertThat(scene.groups(true)).hasSize(2);
    assertThat(scene.link(9, 0, 0.7).groups(false)).hasSize(2);
  }
}
