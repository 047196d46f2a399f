package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.oclvision.testing.Refusals.refused;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.testng.annotations.Test;

public class HostImageTest {
  @Test
  public void viewsShareTheCallersArraysAndSkipTheGaps() {
    byte[] bytes = {1, 2, 99, (byte) 200, 4};
    short[] shorts = {1, 2, 99, (short) 60000, 4};
    float[] floats = {1, 2, 99, -0.5f, 4};
    HostImage gray8 = HostImage.of(bytes, 2, 2, PixelFormat.GRAY8, 3);
    HostImage gray16 = HostImage.of(shorts, 2, 2, PixelFormat.GRAY16, 6);
    HostImage grayFloat = HostImage.of(floats, 2, 2, PixelFormat.GRAY_FLOAT, 12);
    bytes[4] = 5;
    shorts[4] = 5;
    floats[4] = 5;

    assertThat(gray8.toByteArray()).containsExactly(1, 2, 200, 5);
    assertThat(gray16.toShortArray()).containsExactly(1, 2, 60000, 5);
    assertThat(grayFloat.toFloatArray()).containsExactly(1, 2, -0.5f, 5);
    assertThat(gray8.sample(0, 1, 0)).isEqualTo(200);
    assertThat(gray16.sample(0, 1, 0)).isEqualTo(60000);
    assertThat(grayFloat.region(0, 1, 2, 1).sample(0, 0, 0)).isEqualTo(-0.5f);
  }

  @Test
  public void aBufferIsViewedFromItsPositionAndLeftAsItWas() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(8).put(new byte[] {0, 1, 2, 3, 4, 5, 6, 7});
    HostImage image = HostImage.of(buffer.position(3), 2, 2, PixelFormat.GRAY8);
    assertThat(buffer.position()).isEqualTo(3);
    buffer.clear();
    image.buffer().put((byte) 9);
    assertThat(image.toByteArray()).containsExactly(9, 4, 5, 6);
    assertThat(buffer.get(3)).isEqualTo((byte) 9);
  }

  @Test
  public void overlappingRegionsCopyAsIfThroughATemporary() {
    for (ByteBuffer buffer :
        new ByteBuffer[] {ByteBuffer.allocate(9), ByteBuffer.allocateDirect(9)}) {
      HostImage image =
          HostImage.of(
              buffer.put(0, new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9}), 3, 3, PixelFormat.GRAY8);
      image.region(0, 0, 2, 2).copyTo(image.region(1, 1, 2, 2));
      assertThat(image.toByteArray()).containsExactly(1, 2, 3, 4, 1, 2, 7, 4, 5);
    }
  }

  @Test
  public void impossibleShapesAreRefused() {
    refused(() -> HostImage.of(new byte[11], 2, 2, PixelFormat.BGR8), "needs 12 bytes");
    refused(() -> HostImage.of(new byte[99], 2, 2, PixelFormat.BGR8, 5), "stride of 5");
    refused(() -> HostImage.of(new byte[99], 2, 2, PixelFormat.BGR8, -6), "stride of -6");
    refused(() -> HostImage.of(new short[99], 2, 2, PixelFormat.GRAY16, 5), "splits");
    refused(() -> HostImage.of(new short[99], 2, 2, PixelFormat.GRAY8), "does not go with");
    refused(() -> HostImage.allocate(0, 2, PixelFormat.GRAY8), "no pixels");
    refused(() -> HostImage.allocate(65536, 65536, PixelFormat.GRAY8), "past the limit");
    refused(() -> HostImage.of(new byte[4], 1 << 30, 1, PixelFormat.BGRA8), "past the limit");
    refused(() -> PixelFormat.of(5, SampleType.UINT8), "1 to 4 channels");
    HostImage image = HostImage.allocate(4, 4, PixelFormat.GRAY8);
    refused(() -> image.region(2, 2, 3, 1), "not inside");
    refused(() -> image.region(1, 0, Integer.MAX_VALUE, 1), "not inside");
    refused(() -> image.copyTo(HostImage.allocate(4, 4, PixelFormat.GRAY16)), "cannot copy");
    assertThatThrownBy(() -> image.sample(0, 0, 1)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  public void buffersThatWouldGiveWrongPixelsAreRefused() {
    ByteBuffer bigEndian = ByteBuffer.allocate(8).order(ByteOrder.BIG_ENDIAN);
    refused(() -> HostImage.of(bigEndian, 2, 2, PixelFormat.GRAY16), "byte order");
    HostImage readOnly = HostImage.of(bigEndian.asReadOnlyBuffer(), 2, 2, PixelFormat.GRAY8);
    refused(() -> readOnly.copy().copyTo(readOnly), "read-only");
  }
}
