package org.oclvision.opencv;

import static org.bytedeco.opencv.global.opencv_core.CV_8UC3;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_GRAY2BGR;
import static org.bytedeco.opencv.global.opencv_imgproc.FILLED;
import static org.bytedeco.opencv.global.opencv_imgproc.FONT_HERSHEY_SIMPLEX;
import static org.bytedeco.opencv.global.opencv_imgproc.LINE_8;
import static org.bytedeco.opencv.global.opencv_imgproc.LINE_AA;
import static org.bytedeco.opencv.global.opencv_imgproc.cvtColor;
import static org.bytedeco.opencv.global.opencv_imgproc.getTextSize;
import static org.bytedeco.opencv.global.opencv_imgproc.putText;
import static org.bytedeco.opencv.global.opencv_imgproc.rectangle;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.List;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencv.global.opencv_imgproc;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Point;
import org.bytedeco.opencv.opencv_core.Rect;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.bytedeco.opencv.opencv_core.Size;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.internal.HostPixels;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Uninterrupted;

/** Marks results on a picture. It needs no display and no fonts. */
public final class Drawing {
  static {
    Uninterrupted.load(opencv_imgproc.class);
  }

  /** A rectangle in the image's pixels, and an ASCII label that may be empty. */
  public record Box(int x, int y, int width, int height, String label) {}

  private Drawing() {}

  /** An 8-bit BGR copy of an image, with the boxes in green. */
  public static HostImage withBoxes(PixelImage image, List<Box> boxes) {
    HostImage result = HostImage.allocate(image.width(), image.height(), PixelFormat.BGR8);
    withBoxes(image, boxes, result);
    return result;
  }

  /**
   * Draws into an 8-bit BGR image of the same size, which may be the image itself. From BGR into a
   * Mat or other memory off the heap, it needs no copy in between.
   */
  @SuppressWarnings("try") // A PointerScope works by being open.
  public static void withBoxes(PixelImage image, List<Box> boxes, PixelImage destination) {
    if (destination.width() != image.width()
        || destination.height() != image.height()
        || !destination.format().equals(PixelFormat.BGR8)) {
      throw new IllegalArgumentException(
          "a drawing on a %s needs BGR8 of that size, not a %s".formatted(image, destination));
    }
    try (PointerScope scope = new PointerScope()) {
      if (image.format().equals(PixelFormat.BGR8)
          && Internals.pixels(destination) instanceof HostPixels host
          && host.storage().isDirect()) {
        image.copyTo(destination);
        ByteBuffer pixels = host.lend();
        try {
          Mat canvas =
              new Mat(host.height(), host.width(), CV_8UC3, new BytePointer(pixels), host.stride());
          draw(canvas, boxes);
        } finally {
          Reference.reachabilityFence(pixels);
        }
        return;
      }
      Mat canvas = EightBits.of(Mats.copyOf(image));
      if (canvas.channels() == 1) {
        cvtColor(canvas, canvas, COLOR_GRAY2BGR);
      }
      draw(canvas, boxes);
      Mats.borrow(canvas, PixelFormat.BGR8).copyTo(destination);
    }
  }

  private static void draw(Mat canvas, List<Box> boxes) {
    // Lines and text keep their apparent size in a large picture.
    int weight = Math.max(1, Math.min(canvas.cols(), canvas.rows()) / 500);
    boxes.forEach(box -> draw(canvas, box, weight));
  }

  private static void draw(Mat canvas, Box box, int weight) {
    Scalar green = new Scalar(60, 230, 60, 0);
    Rect outline = new Rect(box.x(), box.y(), box.width(), box.height());
    rectangle(canvas, outline, green, weight + 1, LINE_8, 0);
    if (box.label().isEmpty()) {
      return;
    }
    double scale = 0.45 * weight;
    int margin = 3 * weight;
    Size text = getTextSize(box.label(), FONT_HERSHEY_SIMPLEX, scale, weight, new int[1]);
    Rect tab = new Rect(box.x(), box.y(), text.width() + 2 * margin, text.height() + 2 * margin);
    rectangle(canvas, tab, green, FILLED, LINE_8, 0);
    Point baseline = new Point(box.x() + margin, box.y() + margin + text.height());
    Scalar black = Scalar.all(0);
    putText(
        canvas, box.label(), baseline, FONT_HERSHEY_SIMPLEX, scale, black, weight, LINE_AA, false);
  }
}
