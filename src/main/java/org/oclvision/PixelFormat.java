package org.oclvision;

import java.util.Objects;

/** The layout of a pixel: one to four interleaved channels of one type. */
public record PixelFormat(ChannelOrder order, SampleType sampleType) {
  public static final PixelFormat GRAY8 = new PixelFormat(ChannelOrder.GRAY, SampleType.UINT8);
  public static final PixelFormat GRAY16 = new PixelFormat(ChannelOrder.GRAY, SampleType.UINT16);
  public static final PixelFormat GRAY_FLOAT =
      new PixelFormat(ChannelOrder.GRAY, SampleType.FLOAT32);
  public static final PixelFormat BGR8 = new PixelFormat(ChannelOrder.BGR, SampleType.UINT8);
  public static final PixelFormat RGB8 = new PixelFormat(ChannelOrder.RGB, SampleType.UINT8);
  public static final PixelFormat BGRA8 = new PixelFormat(ChannelOrder.BGRA, SampleType.UINT8);
  public static final PixelFormat RGBA8 = new PixelFormat(ChannelOrder.RGBA, SampleType.UINT8);

  public PixelFormat {
    Objects.requireNonNull(order, "order");
    Objects.requireNonNull(sampleType, "sampleType");
  }

  /** The format with OpenCV's channel order: grey, grey and alpha, BGR or BGRA. */
  public static PixelFormat of(int channels, SampleType sampleType) {
    ChannelOrder order =
        switch (channels) {
          case 1 -> ChannelOrder.GRAY;
          case 2 -> ChannelOrder.GRAY_ALPHA;
          case 3 -> ChannelOrder.BGR;
          case 4 -> ChannelOrder.BGRA;
          default ->
              throw new IllegalArgumentException("an image has 1 to 4 channels, not " + channels);
        };
    return new PixelFormat(order, sampleType);
  }

  public int channels() {
    return order.count();
  }

  public int bytesPerPixel() {
    return channels() * sampleType.bytes();
  }

  @Override
  public String toString() {
    return order + " " + sampleType;
  }
}
