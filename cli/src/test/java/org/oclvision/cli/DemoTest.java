package org.oclvision.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.oclvision.HostImage;
import org.oclvision.opencv.ImageFiles;
import org.testng.annotations.Test;

public class DemoTest extends FolderTest {
  @Test
  void findsAndShowsWhatItDrew() {
    Run run = Run.of("demo", "-o", folder.resolve("new/demo")).expect(0);

    assertThat(run.err()).startsWith("Device ");
    assertThat(run.out())
        .contains(
            "found 5 people; the scene has 5", "5 of 5 people", "FLOAT16", " ms on the device")
        .containsPattern("room.ply, with 4\\d{5} coloured points");
    assertThat(picture("feature-maps").toByteArray()).contains(0, 128, 255);
    HostImage scene = picture("scene");
    for (String drawn : new String[] {"people", "skeletons"}) {
      assertThat(picture(drawn).toByteArray())
          .hasSize(960 * 540 * 3)
          .isNotEqualTo(scene.toByteArray());
    }
    assertShowsEdges(picture("edges"), scene);
  }

  private HostImage picture(String name) {
    return ImageFiles.read(folder.resolve("new/demo/" + name + ".png"));
  }

  private static void assertShowsEdges(HostImage edges, HostImage scene) {
    int y = scene.height() / 2;
    for (int x = 1; x < scene.width() - 1; x++) {
      double squares = 0;
      for (int c = 0; c < 3; c++) {
        squares += Math.pow(scene.sample(x + 1, y, c) - scene.sample(x - 1, y, c), 2);
        squares += Math.pow(scene.sample(x, y + 1, c) - scene.sample(x, y - 1, c), 2);
      }
      double expected = Math.max(255 - 2 * Math.sqrt(squares), 0);
      assertThat((double) edges.sample(x, y, 0)).isCloseTo(expected, within(1.0));
    }
  }
}
