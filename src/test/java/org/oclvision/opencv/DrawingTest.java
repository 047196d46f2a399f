package org.oclvision.opencv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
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
  void drawsTheSameIntoAnyDestination() {
    List<Drawing.Box> boxes = List.of(new Drawing.Box(-5, 20, 200, 50, "0.93"));
    HostImage image = TestImages.noise(100, 80, PixelFormat.BGR8, 1);
    byte[] expected = Drawing.withBoxes(image, boxes).toByteArray();
    for (ByteBuffer memory :
        List.of(ByteBuffer.allocate(30000), ByteBuffer.allocateDirect(30000))) {
      HostImage whole = HostImage.of(memory, 110, 90, PixelFormat.BGR8);
      HostImage canvas = whole.region(3, 2, 100, 80);
      Drawing.withBoxes(image, boxes, canvas);
      assertThat(canvas.toByteArray()).isEqualTo(expected);

      image.copyTo(canvas);
      Drawing.withBoxes(canvas, boxes, canvas);
      assertThat(canvas.toByteArray()).isEqualTo(expected);
      assertThat(whole.region(103, 0, 7, 90).toByteArray()).containsOnly(0);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Drawing.withBoxes(image, boxes, whole))
          .withMessageContaining("110x90");
    }
  }

  @Test
  void putsRgbInOpenCvsOrder() {
    HostImage rgba = HostImage.of(new byte[] {1, 2, 3, 4}, 1, 1, PixelFormat.RGBA8);
    assertThat(Drawing.withBoxes(rgba, List.of()).toByteArray()).containsExactly(3, 2, 1);
  }
}
