package org.oclvision.opencv;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.testing.TestImages;
import org.testng.annotations.Test;

public class DrawingTest {
  @Test
  void outlinesBoxesOnAColourCopy() {
    HostImage grey = TestImages.noise(100, 80, PixelFormat.GRAY8, 1);
    byte[] before = grey.toByteArray();
    HostImage drawn = Drawing.withBoxes(grey, List.of(new Drawing.Box(10, 20, 200, 50, "0.93")));

    assertThat(grey.toByteArray()).isEqualTo(before);
    assertThat(drawn.format()).isEqualTo(PixelFormat.BGR8);
    for (int[] edge : new int[][] {{10, 60}, {99, 20}, {50, 69}}) {
      assertThat(drawn.region(edge[0], edge[1], 1, 1).toByteArray()).containsExactly(60, 230, 60);
    }
    assertThat(drawn.region(50, 50, 1, 1).toByteArray()).containsOnly(before[50 * 100 + 50]);
  }

  @Test
  void putsRgbInOpenCvsOrder() {
    HostImage rgba = HostImage.of(new byte[] {1, 2, 3, 4}, 1, 1, PixelFormat.RGBA8);
    assertThat(Drawing.withBoxes(rgba, List.of()).toByteArray()).containsExactly(3, 2, 1);
  }
}
