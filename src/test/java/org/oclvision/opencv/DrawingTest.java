package org.oclvision.opencv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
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
  void aLabelThatIsCutOffKeepsItsPlace() {
    HostImage image = TestImages.noise(100, 80, PixelFormat.BGR8, 1);
    HostImage whole = Drawing.withBoxes(image, List.of(new Drawing.Box(10, 20, 60, 50, "   8 ")));
    HostImage part =
        Drawing.withBoxes(
            image.region(15, 21, 40, 30),
            List.of(new Drawing.Box(-5, -1, 60, 50, "   8 "), new Drawing.Box(900, 0, 9, 9, "a")));
    assertThat(part.toByteArray()).isEqualTo(whole.region(15, 21, 40, 30).toByteArray());
    byte[] tab = part.region(0, 2, 30, 12).toByteArray();
    assertThat(IntStream.range(0, tab.length / 3).map(i -> tab[3 * i + 1] & 0xff))
        .as("the green of the tab, and of its text")
        .contains(230)
        .anyMatch(green -> green < 60);
  }

  @Test
  void putsRgbInOpenCvsOrder() {
    HostImage rgba = HostImage.of(new byte[] {1, 2, 3, 4}, 1, 1, PixelFormat.RGBA8);
    assertThat(Drawing.withBoxes(rgba, List.of()).toByteArray()).containsExactly(3, 2, 1);
  }
}
