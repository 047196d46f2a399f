package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BandedSampleModel;
import java.awt.image.BufferedImage;
import java.awt.image.ComponentColorModel;
import java.awt.image.ComponentSampleModel;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.awt.image.SampleModel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Random;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.testng.annotations.Test;

public class BufferedImagesTest {
  @Test
  public void everyStandardTypeAndItsSubImagesKeepTheirColours() {
    Random random = new Random(1);
    for (int type = BufferedImage.TYPE_INT_RGB; type <= BufferedImage.TYPE_BYTE_INDEXED; type++) {
      BufferedImage whole = new BufferedImage(9, 7, type);
      whole.setRGB(0, 0, 9, 7, random.ints(63).toArray(), 0, 9);
      BufferedImage part = whole.getSubimage(1, 2, 8, 5).getSubimage(2, 1, 6, 4);
      try (DeviceImage uploaded = TestDevices.best().upload(HostImage.of(part))) {
        // AWT's two ways to divide by alpha round ties differently.
        assertThat(channels(uploaded.download().toBufferedImage()))
            .as("type %s", type)
            .containsExactly(channels(part), within(part.isAlphaPremultiplied() ? 1.0 : 0.0));
      }
    }
  }

  @Test
  public void aViewWritesIntoItsImageAndNowhereElse() {
    BufferedImage image = new BufferedImage(3, 2, BufferedImage.TYPE_INT_ARGB);
    HostImage.of(new byte[] {1, 2, 3, 4}, 1, 1, PixelFormat.BGRA8)
        .copyTo(HostImage.of(image.getSubimage(1, 1, 1, 1)));
    assertThat(colours(image)).containsExactly(0, 0, 0, 0, 0x04030201, 0);
  }

  @Test
  public void aConvertedCopyIsNoDestination() {
    HostImage palette = HostImage.of(new BufferedImage(2, 2, BufferedImage.TYPE_BYTE_INDEXED));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> palette.copy().copyTo(palette))
        .withMessageContaining("converted copy");
  }

  @Test
  public void everyFormatSurvivesABufferedImage() {
    for (ChannelOrder order : ChannelOrder.values()) {
      for (SampleType type : SampleType.values()) {
        HostImage image = TestImages.noise(5, 3, new PixelFormat(order, type), 2);
        HostImage again = HostImage.of(image.toBufferedImage());
        assertThat(again.format()).isEqualTo(image.format());
        assertThat(again.toByteArray()).isEqualTo(image.toByteArray());
      }
    }
  }

  @Test
  public void imageIoWritesWhatWeHandOut() throws IOException {
    for (ChannelOrder order : ChannelOrder.values()) {
      for (SampleType type : new SampleType[] {SampleType.UINT8, SampleType.UINT16}) {
        BufferedImage image =
            TestImages.noise(5, 3, new PixelFormat(order, type), 3).toBufferedImage();
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        assertThat(ImageIO.write(image, "png", png)).isTrue();
        BufferedImage read = ImageIO.read(new ByteArrayInputStream(png.toByteArray()));
        assertThat(samples(HostImage.of(read).toBufferedImage())).isEqualTo(samples(image));
      }
    }
  }

  @Test
  public void planarAndPaddedRastersKeepTheirDepthAndValues() {
    SampleModel[] layouts = {
      new BandedSampleModel(DataBuffer.TYPE_USHORT, 4, 3, 3),
      new BandedSampleModel(DataBuffer.TYPE_FLOAT, 4, 3, 3),
      new ComponentSampleModel(DataBuffer.TYPE_BYTE, 4, 3, 2, 8, new int[] {1}),
      new ComponentSampleModel(DataBuffer.TYPE_BYTE, 4, 3, 4, 16, new int[] {0, 1, 2}),
    };
    for (SampleModel layout : layouts) {
      BufferedImage image = imageOf(layout);
      int limit = layout.getDataType() == DataBuffer.TYPE_BYTE ? 256 : 65536;
      image.getRaster().setPixels(0, 0, 4, 3, new Random(4).ints(36, 0, limit).toArray());
      assertThat(samples(HostImage.of(image).toBufferedImage())).isEqualTo(samples(image));
    }
  }

  @Test
  public void samplesThatNoFormatHoldsAreRefused() {
    for (int type :
        new int[] {DataBuffer.TYPE_SHORT, DataBuffer.TYPE_INT, DataBuffer.TYPE_DOUBLE}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> HostImage.of(imageOf(new BandedSampleModel(type, 2, 2, 1))))
          .withMessageContaining("not supported");
    }
  }

  private static BufferedImage imageOf(SampleModel layout) {
    ColorSpace space =
        ColorSpace.getInstance(layout.getNumBands() == 1 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB);
    return new BufferedImage(
        new ComponentColorModel(space, false, false, Transparency.OPAQUE, layout.getDataType()),
        Raster.createWritableRaster(layout, null),
        false,
        null);
  }

  private static int[] colours(BufferedImage image) {
    return image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
  }

  private static double[] channels(BufferedImage image) {
    return IntStream.of(colours(image))
        .flatMap(argb -> IntStream.of(0, 8, 16, 24).map(shift -> (argb >> shift) & 0xff))
        .asDoubleStream()
        .toArray();
  }

  private static float[] samples(BufferedImage image) {
    return image.getRaster().getPixels(0, 0, image.getWidth(), image.getHeight(), (float[]) null);
  }
}
