package org.oclvision.opencv;

import static org.bytedeco.opencv.global.opencv_core.CV_8UC3;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_GRAY2BGR;
import static org.bytedeco.opencv.global.opencv_imgproc.LINE_AA;
import static org.bytedeco.opencv.global.opencv_imgproc.cvtColor;
import static org.bytedeco.opencv.global.opencv_imgproc.getTextSize;
import static org.bytedeco.opencv.global.opencv_imgproc.putText;

import java.awt.Rectangle;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencv.global.opencv_imgproc;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Point;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.bytedeco.opencv.opencv_core.Size;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.internal.Uninterrupted;

/** Marks results on a picture. It needs no display and no fonts. */
public final class Drawing {
  static {
    Uninterrupted.load(opencv_imgproc.class);
  }

  private static final byte[] GREEN = {60, (byte) 230, 60};
  private static final int FONT = opencv_imgproc.FONT_HERSHEY_SIMPLEX;

  /** A rectangle in the image's pixels, and an ASCII label that may be empty. */
  public record Box(int x, int y, int width, int height, String label) {}

  private Drawing() {}

  /** An 8-bit BGR copy of an image, with the boxes in green. */
  public static HostImage withBoxes(PixelImage image, List<Box> boxes) {
    HostImage result = HostImage.allocate(image.width(), image.height(), PixelFormat.BGR8);
    withBoxes(image, boxes, result);
    return result;
  }

  /** Draws into an 8-bit BGR image of the same size, which may be the image itself. */
  @SuppressWarnings("try") // A PointerScope works by being open.
  public static void withBoxes(PixelImage image, List<Box> boxes, PixelImage destination) {
    if (destination.width() != image.width()
        || destination.height() != image.height()
        || !destination.format().equals(PixelFormat.BGR8)) {
      throw new IllegalArgumentException(
          "a drawing on a %s needs BGR8 of that size, not a %s".formatted(image, destination));
    }
    if (!(destination instanceof HostImage canvas)) {
      withBoxes(image, boxes).copyTo(destination);
      return;
    }
    if (!image.equals(canvas)) {
      try (PointerScope scope = new PointerScope()) {
        copyAsBgr(image, canvas);
      }
    }
    // Lines and text keep their apparent size in a large picture.
    int weight = Math.max(1, Math.min(canvas.width(), canvas.height()) / 500);
    int reach = weight / 2 + 1;
    int line = 2 * reach + 1;
    byte[] green =
        greenPixels(
            Math.max(
                canvas.width() * Math.min(line, canvas.height()),
                canvas.height() * Math.min(line, canvas.width())));
    for (Box box : boxes) {
      outline(canvas, box, reach, green);
      try (PointerScope scope = new PointerScope()) {
        label(canvas, box, weight);
      }
    }
  }

  private static void copyAsBgr(PixelImage image, HostImage canvas) {
    if (image.format().equals(PixelFormat.BGR8)) {
      image.copyTo(canvas);
      return;
    }
    Mat converted = EightBits.of(Mats.copyOf(image));
    if (converted.channels() == 1) {
      cvtColor(converted, converted, COLOR_GRAY2BGR);
    }
    Mats.borrow(converted, PixelFormat.BGR8).copyTo(canvas);
  }

  private static byte[] greenPixels(int count) {
    byte[] pixels = Arrays.copyOf(GREEN, count * GREEN.length);
    for (int filled = GREEN.length; filled < pixels.length; ) {
      int more = Math.min(filled, pixels.length - filled);
      System.arraycopy(pixels, 0, pixels, filled, more);
      filled += more;
    }
    return pixels;
  }

  /** Each line reaches this far to both sides of the box's outermost pixels. */
  private static void outline(HostImage canvas, Box box, int reach, byte[] green) {
    if (box.width() < 1 || box.height() < 1) {
      return;
    }
    for (Rectangle side :
        List.of(
            new Rectangle(box.x(), box.y(), box.width(), 1),
            new Rectangle(box.x(), box.y() + box.height() - 1, box.width(), 1),
            new Rectangle(box.x(), box.y(), 1, box.height()),
            new Rectangle(box.x() + box.width() - 1, box.y(), 1, box.height()))) {
      side.grow(reach, reach);
      paint(canvas, side, part -> HostImage.of(green, part.width, part.height, PixelFormat.BGR8));
    }
  }

  private static void label(HostImage canvas, Box box, int weight) {
    if (box.label().isEmpty()) {
      return;
    }
    double scale = 0.45 * weight;
    int margin = 4 * weight;
    Size text = getTextSize(box.label(), FONT, scale, weight, new int[1]);
    paint(
        canvas,
        new Rectangle(box.x(), box.y(), text.width() + 2 * margin, text.height() + 2 * margin),
        part -> {
          Scalar green = new Scalar(GREEN[0] & 0xff, GREEN[1] & 0xff, GREEN[2] & 0xff, 0);
          Mat tab = new Mat(part.height, part.width, CV_8UC3, green);
          Point start =
              new Point(box.x() - part.x + margin, box.y() - part.y + margin + text.height());
          putText(tab, box.label(), start, FONT, scale, Scalar.all(0), weight, LINE_AA, false);
          return Mats.borrow(tab, PixelFormat.BGR8);
        });
  }

  /** Copies a patch onto the part of an area that is visible. OpenCV cannot draw on the heap. */
  private static void paint(
      HostImage canvas, Rectangle area, Function<Rectangle, HostImage> patch) {
    Rectangle part = area.intersection(new Rectangle(canvas.width(), canvas.height()));
    if (!part.isEmpty()) {
      patch.apply(part).copyTo(canvas.region(part.x, part.y, part.width, part.height));
    }
  }
}
