package org.oclvision.cli.support;

import static org.bytedeco.ffmpeg.global.avutil.AV_FRAME_DATA_DISPLAYMATRIX;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_BGR24;
import static org.bytedeco.opencv.global.opencv_core.CV_8UC3;

import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVFrameSideData;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.ffmpeg.global.swscale;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.opencv.global.opencv_core;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.HostImage;
import org.oclvision.OclVisionException;
import org.oclvision.PixelFormat;

/** Turns FFmpeg's frames into BGR images, upright as a player shows them. */
final class VideoFrames implements AutoCloseable {
  private final SwsContext scaler = swscale.sws_alloc_context();
  private final AVFrame bgr = avutil.av_frame_alloc();

  HostImage toImage(AVFrame frame) {
    avutil.av_frame_unref(bgr);
    bgr.format(AV_PIX_FMT_BGR24).width(frame.width()).height(frame.height());
    bgr.color_primaries(frame.color_primaries()).color_trc(frame.color_trc()).flags(frame.flags());
    if (swscale.sws_scale_frame(scaler, bgr, frame) < 0) {
      throw new OclVisionException("FFmpeg cannot convert the video's pixels to BGR");
    }
    try (Mat stored = new Mat(bgr.height(), bgr.width(), CV_8UC3, bgr.data(0), bgr.linesize(0));
        Mat upright = new Mat()) {
      switch (quarterTurns(frame)) {
        case 1 -> opencv_core.rotate(stored, upright, opencv_core.ROTATE_90_COUNTERCLOCKWISE);
        case 2 -> opencv_core.rotate(stored, upright, opencv_core.ROTATE_180);
        case 3 -> opencv_core.rotate(stored, upright, opencv_core.ROTATE_90_CLOCKWISE);
        default -> stored.copyTo(upright);
      }
      HostImage image = HostImage.allocate(upright.cols(), upright.rows(), PixelFormat.BGR8);
      upright.data().get(image.buffer().array());
      return image;
    }
  }

  /** Anticlockwise. Phones store upright videos on their side. */
  private static int quarterTurns(AVFrame frame) {
    AVFrameSideData matrix = avutil.av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (matrix == null) {
      return 0;
    }
    double degrees = avutil.av_display_rotation_get(new IntPointer(matrix.data()));
    return Math.floorMod(Math.round(degrees / 90), 4);
  }

  @Override
  public void close() {
    avutil.av_frame_free(bgr);
    swscale.sws_freeContext(scaler);
  }
}
