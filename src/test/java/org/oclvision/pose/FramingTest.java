package org.oclvision.pose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.oclvision.pose.PoseOptions.AUTO;
import static org.oclvision.pose.PoseOptions.builder;
import static org.oclvision.testing.Refusals.refused;

import java.util.stream.IntStream;
import org.testng.annotations.Test;

public class FramingTest {
  @Test
  public void followsTheAspectRatioUpToALimit() {
    assertThat(sizes(640, 480, builder())).isEqualTo("[496x368]");
    assertThat(sizes(480, 640, builder())).isEqualTo("[272x368]");
    assertThat(sizes(640, 218, builder())).isEqualTo("[656x368]");
    assertThat(sizes(640, 218, builder().aspectLimit(0))).isEqualTo("[1088x368]");
    assertThat(sizes(480, 640, builder().netResolution(656, AUTO))).isEqualTo("[656x368]");
    assertThat(sizes(640, 218, builder().netResolution(656, AUTO))).isEqualTo("[656x224]");
    assertThat(sizes(480, 640, builder().netResolution(320, 176))).isEqualTo("[320x176]");
    assertThat(sizes(3, 4000, builder())).isEqualTo("[16x368]");
  }

  @Test
  public void scalesRoundDown() {
    assertThat(sizes(1280, 720, builder().scales(4, 0.25)))
        .isEqualTo("[656x368, 480x272, 320x176, 160x80]");
  }

  @Test
  public void pixelSizeComesFromTheRoundedSize() {
    Framing framing = Framing.of(640, 480, PoseOptions.defaults());
    assertThat(framing.zoom(0)).isEqualTo(367.0 / 479);
    assertThat(framing.pixelSize()).isEqualTo(479.0 / 367);
    Framing line = Framing.of(10_000, 2, PoseOptions.defaults());
    assertThat(line.pixelSize()).isCloseTo(9999.0 / 655, within(0.05));
    assertThat(Framing.of(1, 1, PoseOptions.defaults()).pixelSize()).isEqualTo(1.0 / 367);
  }

  @Test
  public void refusesOptionsOutOfRange() {
    refused(() -> builder().netResolution(650, 368).build(), "multiples of 16", "650x368");
    refused(() -> builder().netResolution(AUTO, AUTO).build(), "at most one -1");
    refused(() -> builder().netResolution(0, 368).build(), "multiples of 16");
    refused(() -> builder().scales(9, 0.1).build(), "1 to 8 scales");
    refused(() -> builder().scales(5, 0.25).build(), "below 1/4");
    refused(() -> builder().scales(2, Double.NaN).build(), "gap");
    refused(() -> builder().maxPeople(0).build(), "at least 1");
    refused(() -> builder().peakThreshold(-0.1).build(), "from 0 to 1");
    refused(() -> sizes(2_000_000_000, 1, builder().aspectLimit(0)), "past the limit of 16384");
  }

  @Test
  public void everyFieldChannelBelongsToOneLimb() {
    assertThat(BodyLayout.values()).extracting(BodyLayout::channels).containsExactly(57, 78, 44);
    for (BodyLayout layout : BodyLayout.values()) {
      assertThat(
              layout.limbs().stream()
                  .flatMapToInt(it -> IntStream.of(it.channel(), it.channel() + 1))
                  .sorted()
                  .toArray())
          .isEqualTo(IntStream.range(layout.parts().size() + 1, layout.channels()).toArray());
    }
  }

  private static String sizes(int width, int height, PoseOptions.Builder options) {
    return Framing.of(width, height, options.build()).inputs().toString();
  }
}
