package org.oclvision.javacv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.oclvision.testing.Refusals.refused;
import static org.oclvision.testing.TestImages.noise;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.Buffer;
import java.nio.ShortBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.indexer.UShortIndexer;
import org.bytedeco.javacv.FFmpegFrameGrabber;
import org.bytedeco.javacv.Frame;
import org.bytedeco.javacv.FrameGrabber.ImageMode;
import org.bytedeco.javacv.Java2DFrameConverter;
import org.bytedeco.javacv.OpenCVFrameConverter;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Rect;
import org.oclvision.ChannelOrder;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.opencv.Mats;
import org.testng.annotations.Test;

public class JavaCvFramesTest {
  @Test
  public void aStrideCountsSamplesAndSixteenBitsAreUnsigned() {
    try (Frame frame = new Frame(5, 3, Frame.DEPTH_USHORT, 3);
        UShortIndexer samples = frame.createIndexer()) {
      samples.put(2, 4, 1, 60_000);
      HostImage view = (HostImage) JavaCvFrames.view(frame);
      assertThat(view.rowStride()).isEqualTo(32);
      assertThat(view.sample(4, 2, 1)).isEqualTo(60_000);

      HostImage copy = JavaCvFrames.copyOf(frame);
      samples.put(2, 4, 1, 7);
      assertThat(List.of(view.sample(4, 2, 1), copy.sample(4, 2, 1))).containsExactly(7f, 60_000f);

      frame.image = new Buffer[] {ShortBuffer.allocate(48).put(45, (short) 9)};
      assertThat(JavaCvFrames.copyOf(frame).sample(4, 2, 1)).isEqualTo(9);
    }
  }

  @Test
  public void viewsWhatTheConvertersGive() {
    for (SampleType type : SampleType.values()) {
      HostImage image = noise(13, 9, PixelFormat.of(4, type), 1);
      try (Mat mat = Mats.copyOf(image);
          Mat part = new Mat(mat, new Rect(2, 1, 7, 5));
          OpenCVFrameConverter.ToMat converter = new OpenCVFrameConverter.ToMat()) {
        HostImage copy = JavaCvFrames.copyOf(converter.convert(part));
        assertThat(copy.format()).isEqualTo(image.format());
        assertThat(copy.toByteArray()).isEqualTo(image.region(2, 1, 7, 5).toByteArray());
      }
    }
    HostImage bgr = noise(13, 9, PixelFormat.BGR8, 2);
    try (Java2DFrameConverter converter = new Java2DFrameConverter();
        Frame ours = JavaCvFrames.toFrame(bgr)) {
      assertThat(converter.convert(ours).getRGB(12, 8))
          .isEqualTo(bgr.toBufferedImage().getRGB(12, 8));
      assertThat(JavaCvFrames.copyOf(converter.convert(bgr.toBufferedImage())).toByteArray())
          .isEqualTo(bgr.toByteArray());
    }
  }

  /** At this width a grabber pads BGR so much that it reports four channels. */
  @Test
  public void aGrabbersFramesHaveFfmpegsPixelFormat() throws Exception {
    for (int format : List.of(-1, avutil.AV_PIX_FMT_RGBA, avutil.AV_PIX_FMT_NV12)) {
      for (ImageMode mode : List.of(ImageMode.COLOR, ImageMode.RAW)) {
        try (FFmpegFrameGrabber grabber = orangeVideo("LIMITED", mode, format)) {
          Frame frame = grabber.grabImage();
          assertThat(JavaCvFrames.view(frame).toString())
              .endsWith(
                  mode == ImageMode.RAW || format == avutil.AV_PIX_FMT_NV12
                      ? "YuvImage"
                      : "HostImage");
          HostImage image = JavaCvFrames.copyOf(frame);
          ChannelOrder order = image.format().order();
          assertThat(image.sample(47, 31, order.red())).isCloseTo(236, within(3f));
          assertThat(image.sample(47, 31, order.blue())).isCloseTo(16, within(3f));
        }
      }
    }
  }

  @Test
  public void aFullRangeIsHonouredOrRefused() throws Exception {
    try (FFmpegFrameGrabber raw = orangeVideo("FULL", ImageMode.RAW, -1);
        FFmpegFrameGrabber converted =
            orangeVideo("FULL", ImageMode.COLOR, avutil.AV_PIX_FMT_NV12)) {
      assertThat(JavaCvFrames.copyOf(raw.grabImage()).sample(0, 0, 2)).isEqualTo(220);
      Frame frame = converted.grabImage();
      refused(() -> JavaCvFrames.view(frame), "ImageMode.RAW");
    }
  }

  @Test
  public void refusesWhatItWouldHaveToGuess() {
    refused(() -> JavaCvFrames.view(new Frame()), "no image");
    refused(() -> JavaCvFrames.toFrame(noise(2, 2, PixelFormat.RGB8, 1)), "RGB");
    try (Frame signed = new Frame(4, 4, Frame.DEPTH_SHORT, 1);
        Frame four = new Frame(4, 4, Frame.DEPTH_UBYTE, 4)) {
      refused(() -> JavaCvFrames.view(signed), "depth -16");
      refused(() -> JavaCvFrames.view(four), "ChannelOrder");
      assertThat(JavaCvFrames.view(four, ChannelOrder.RGBA).format()).isEqualTo(PixelFormat.RGBA8);
      four.imageHeight = 5;
      refused(() -> JavaCvFrames.view(four, ChannelOrder.RGBA), "needs 80 bytes");
    }
  }

  /** One frame of 48x32 with Y, U and V of 147, 60 and 180. */
  private static FFmpegFrameGrabber orangeVideo(String range, ImageMode mode, int format)
      throws Exception {
    String header = "YUV4MPEG2 W48 H32 F25:1 C420jpeg XCOLORRANGE=" + range + "\nFRAME\n";
    byte[] planes = new byte[48 * 48];
    Arrays.fill(planes, 0, 48 * 32, (byte) 147);
    Arrays.fill(planes, 48 * 32, 48 * 40, (byte) 60);
    Arrays.fill(planes, 48 * 40, 48 * 48, (byte) 180);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.write(header.getBytes(StandardCharsets.US_ASCII));
    file.write(planes);
    avutil.av_log_set_level(avutil.AV_LOG_QUIET);
    FFmpegFrameGrabber grabber =
        new FFmpegFrameGrabber(new ByteArrayInputStream(file.toByteArray()));
    grabber.setImageMode(mode);
    grabber.setPixelFormat(format);
    grabber.start();
    return grabber;
  }
}
