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
      default -> fromSamples(image).orElseGet(() -> convert(image));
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

  /** Empty unless the raster holds plain grey or RGB samples, with or without alpha. */
  private static Optional<HostImage> fromSamples(BufferedImage image) {
    int colorSpace = image.getColorModel().getColorSpace().getType();
    if (!(image.getColorModel() instanceof ComponentColorModel)
        || (colorSpace != ColorSpace.TYPE_RGB && colorSpace != ColorSpace.TYPE_GRAY)) {
      return Optional.empty();
    }
    SampleType sampleType = sampleTypeOf(image.getRaster());
    if (image.isAlphaPremultiplied()) {
      // Dividing by alpha happens in place, so it happens in a copy.
      WritableRaster copy =
          image.copyData(
              image
                  .getRaster()
                  .createCompatibleWritableRaster(image.getWidth(), image.getHeight()));
      image.getColorModel().coerceData(copy, false);
      return Optional.of(copySamples(copy, sampleType));
    }
    return viewInterleaved(image.getRaster(), sampleType)
        .or(() -> Optional.of(copySamples(image.getRaster(), sampleType)));
  }

  private static Optional<HostImage> viewInterleaved(Raster raster, SampleType sampleType) {
    if (!(raster.getSampleModel() instanceof ComponentSampleModel layout)
        || raster.getDataBuffer().getNumBanks() != 1) {
      return Optional.empty();
    }
    Buffer storage;
    if (raster.getDataBuffer() instanceof DataBufferByte bytes) {
      storage = ByteBuffer.wrap(bytes.getData());
    } else if (raster.getDataBuffer() instanceof DataBufferUShort shorts) {
      storage = ShortBuffer.wrap(shorts.getData());
    } else if (raster.getDataBuffer() instanceof DataBufferFloat floats) {
      storage = FloatBuffer.wrap(floats.getData());
    } else {
      return Optional.empty();
    }
    int pixelStride = layout.getPixelStride();
    int rowStride = layout.getScanlineStride();
    storage.position(firstElement(raster, pixelStride, rowStride));
    // The array may end before the last pixel's unused channel.
    if (storage.remaining()
        < (raster.getHeight() - 1) * rowStride + raster.getWidth() * pixelStride) {
      return Optional.empty();
    }
    return orderOf(layout.getBandOffsets(), pixelStride)
        .map(
            order ->
                HostImage.view(
                    storage,
                    raster.getWidth(),
                    raster.getHeight(),
                    new PixelFormat(order, sampleType),
                    rowStride * sampleType.bytes()));
  }

  /** Read-only, as {@link #convert}'s copy is. */
  private static HostImage copySamples(Raster raster, SampleType sampleType) {
    int width = raster.getWidth();
    int height = raster.getHeight();
    int bands = raster.getNumBands();
    Object samples = raster.getDataElements(0, 0, width, height, null);
    Buffer storage =
        switch (sampleType) {
          case UINT8 -> ByteBuffer.wrap((byte[]) samples).asReadOnlyBuffer();
          case UINT16 -> ShortBuffer.wrap((short[]) samples).asReadOnlyBuffer();
          case FLOAT32 -> FloatBuffer.wrap((float[]) samples).asReadOnlyBuffer();
        };
    ChannelOrder order = orderOf(IntStream.range(0, bands).toArray(), bands).orElseThrow();
    PixelFormat format = new PixelFormat(order, sampleType);
    return HostImage.view(storage, width, height, format, width * format.bytesPerPixel());
  }

  private static SampleType sampleTypeOf(Raster raster) {
    return switch (raster.getTransferType()) {
      case DataBuffer.TYPE_BYTE -> SampleType.UINT8;
      case DataBuffer.TYPE_USHORT -> SampleType.UINT16;
      case DataBuffer.TYPE_FLOAT -> SampleType.FLOAT32;
      default ->
          throw new IllegalArgumentException(
              "signed 16-bit, 32-bit integer and double samples are not supported;"
                  + " convert the image to unsigned 8-bit, unsigned 16-bit or float");
    };
  }

  private static Optional<ChannelOrder> orderOf(int[] bandOffsets, int pixelStride) {
    return Arrays.stream(ChannelOrder.values())
        .filter(order -> order.count() == pixelStride)
        .filter(order -> Arrays.equals(bandOffsets(order), bandOffsets))
        .findFirst();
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
