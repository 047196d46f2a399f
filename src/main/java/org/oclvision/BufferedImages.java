package org.oclvision;

import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ComponentColorModel;
import java.awt.image.ComponentSampleModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.DataBufferFloat;
import java.awt.image.DataBufferInt;
import java.awt.image.DataBufferUShort;
import java.awt.image.PixelInterleavedSampleModel;
import java.awt.image.Raster;
import java.awt.image.SinglePixelPackedSampleModel;
import java.awt.image.WritableRaster;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** Maps AWT's rasters to pixel formats and back. */
final class BufferedImages {
  private BufferedImages() {}

  static HostImage view(BufferedImage image) {
    // The orders of packed ints are those of a little-endian machine, as all our platforms are.
    return switch (image.getType()) {
      case BufferedImage.TYPE_INT_RGB -> viewPacked(image, ChannelOrder.BGRX);
      case BufferedImage.TYPE_INT_BGR -> viewPacked(image, ChannelOrder.RGBX);
      case BufferedImage.TYPE_INT_ARGB -> viewPacked(image, ChannelOrder.BGRA);
      default -> viewInterleaved(image).orElseGet(() -> convert(image));
    };
  }

  static BufferedImage copy(HostImage image) {
    ChannelOrder order = image.format().order();
    int dataType =
        switch (image.format().sampleType()) {
          case UINT8 -> DataBuffer.TYPE_BYTE;
          case UINT16 -> DataBuffer.TYPE_USHORT;
          case FLOAT32 -> DataBuffer.TYPE_FLOAT;
        };
    int stride = image.width() * order.count();
    DataBuffer data =
        switch (image.format().sampleType()) {
          case UINT8 -> new DataBufferByte(image.toByteArray(), stride * image.height());
          case UINT16 -> new DataBufferUShort(image.toShortArray(), stride * image.height());
          case FLOAT32 -> new DataBufferFloat(image.toFloatArray(), stride * image.height());
        };
    WritableRaster samples =
        Raster.createWritableRaster(
            new PixelInterleavedSampleModel(
                dataType, image.width(), image.height(), order.count(), stride, bandOffsets(order)),
            data,
            null);
    boolean alpha = order.alpha() >= 0;
    ComponentColorModel colors =
        new ComponentColorModel(
            ColorSpace.getInstance(order.isGray() ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB),
            alpha,
            false,
            alpha ? Transparency.TRANSLUCENT : Transparency.OPAQUE,
            dataType);
    return new BufferedImage(colors, samples, false, null);
  }

  private static HostImage viewPacked(BufferedImage image, ChannelOrder order) {
    Raster raster = image.getRaster();
    int stride = ((SinglePixelPackedSampleModel) raster.getSampleModel()).getScanlineStride();
    IntBuffer storage = IntBuffer.wrap(((DataBufferInt) raster.getDataBuffer()).getData());
    return HostImage.view(
        storage.position(firstElement(raster, 1, stride)),
        image.getWidth(),
        image.getHeight(),
        new PixelFormat(order, SampleType.UINT8),
        stride * Integer.BYTES);
  }

  private static Optional<HostImage> viewInterleaved(BufferedImage image) {
    Raster raster = image.getRaster();
    int colorSpace = image.getColorModel().getColorSpace().getType();
    if (raster.getDataBuffer().getDataType() == DataBuffer.TYPE_SHORT) {
      throw new IllegalArgumentException(
          "signed 16-bit samples are not supported; convert the image to unsigned or float");
    }
    if (!(image.getColorModel() instanceof ComponentColorModel)
        || !(raster.getSampleModel() instanceof ComponentSampleModel layout)
        || (colorSpace != ColorSpace.TYPE_RGB && colorSpace != ColorSpace.TYPE_GRAY)
        || image.isAlphaPremultiplied()
        || raster.getDataBuffer().getNumBanks() != 1) {
      return Optional.empty();
    }
    Buffer storage;
    SampleType sampleType;
    if (raster.getDataBuffer() instanceof DataBufferByte bytes) {
      storage = ByteBuffer.wrap(bytes.getData());
      sampleType = SampleType.UINT8;
    } else if (raster.getDataBuffer() instanceof DataBufferUShort shorts) {
      storage = ShortBuffer.wrap(shorts.getData());
      sampleType = SampleType.UINT16;
    } else if (raster.getDataBuffer() instanceof DataBufferFloat floats) {
      storage = FloatBuffer.wrap(floats.getData());
      sampleType = SampleType.FLOAT32;
    } else {
      return Optional.empty();
    }
    storage.position(firstElement(raster, layout.getPixelStride(), layout.getScanlineStride()));
    return Arrays.stream(ChannelOrder.values())
        .filter(order -> order.count() == layout.getPixelStride())
        .filter(order -> Arrays.equals(bandOffsets(order), layout.getBandOffsets()))
        .findFirst()
        .map(
            order ->
                HostImage.view(
                    storage,
                    image.getWidth(),
                    image.getHeight(),
                    new PixelFormat(order, sampleType),
                    layout.getScanlineStride() * sampleType.bytes()));
  }

  /** Read-only, because what was written to a copy would never reach the caller's image. */
  private static HostImage convert(BufferedImage image) {
    int width = image.getWidth();
    int height = image.getHeight();
    int[] argb = image.getRGB(0, 0, width, height, null, 0, width);
    ChannelOrder order = image.getColorModel().hasAlpha() ? ChannelOrder.BGRA : ChannelOrder.BGRX;
    return HostImage.view(
        IntBuffer.wrap(argb).asReadOnlyBuffer(),
        width,
        height,
        new PixelFormat(order, SampleType.UINT8),
        width * Integer.BYTES);
  }

  /** A sub-image shares its parent's array, and starts somewhere inside it. */
  private static int firstElement(Raster raster, int pixelStride, int rowStride) {
    return raster.getDataBuffer().getOffset()
        + (raster.getMinY() - raster.getSampleModelTranslateY()) * rowStride
        + (raster.getMinX() - raster.getSampleModelTranslateX()) * pixelStride;
  }

  /** AWT's bands are grey or red, green and blue, then alpha. */
  private static int[] bandOffsets(ChannelOrder order) {
    IntStream bands =
        order.isGray()
            ? IntStream.of(0, order.alpha())
            : IntStream.of(order.red(), order.green(), order.blue(), order.alpha());
    return bands.filter(offset -> offset >= 0).toArray();
  }
}
