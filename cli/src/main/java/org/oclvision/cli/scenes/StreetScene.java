package org.oclvision.cli.scenes;

import static org.bytedeco.opencv.global.opencv_core.CV_16U;
import static org.bytedeco.opencv.global.opencv_core.CV_32F;
import static org.bytedeco.opencv.global.opencv_core.CV_8UC3;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_BGR2BGRA;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_BGR2GRAY;
import static org.bytedeco.opencv.global.opencv_imgproc.FILLED;
import static org.bytedeco.opencv.global.opencv_imgproc.LINE_8;
import static org.bytedeco.opencv.global.opencv_imgproc.LINE_AA;
import static org.bytedeco.opencv.global.opencv_imgproc.blur;
import static org.bytedeco.opencv.global.opencv_imgproc.cvtColor;
import static org.bytedeco.opencv.global.opencv_imgproc.line;
import static org.bytedeco.opencv.global.opencv_imgproc.rectangle;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Point;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;

/** A drawn town square with people in it, for demos and benchmarks. The same on every run. */
public final class StreetScene {
  private static final List<Integer> WALLS = List.of(0xc9a888, 0xd8cbb0, 0xb98f7c, 0xbfc4c2);
  private static final List<Integer> COATS =
      List.of(0x8c2626, 0x23406e, 0x2c5a3c, 0x5a3470, 0x7a4a18);
  private static final int SKIN = 0x8f6248;
  private static final int HAIR = 0x241a14;
  private static final int TROUSERS = 0x262a36;
  private static final double HORIZON = 0.36;
  private static final int GRAIN = 3;

  /** Where a drawn person stands, in pixels. */
  public record Figure(double centreX, double top, double height) {}

  private final Mat canvas;
  private final int width;
  private final int height;
  private final Random random = new Random(1);

  private StreetScene(int width, int height) {
    this.canvas = new Mat(height, width, CV_8UC3);
    this.width = width;
    this.height = height;
  }

  /** An 8-bit BGR image. The default detector finds its people from a height of about 500 up. */
  @SuppressWarnings("try") // A PointerScope works by being open.
  public static HostImage draw(int width, int height) {
    try (PointerScope scope = new PointerScope()) {
      StreetScene scene = new StreetScene(width, height);
      scene.drawHouses();
      scene.drawPaving();
      List<Figure> figures = figures(width, height);
      for (int i = 0; i < figures.size(); i++) {
        scene.drawPerson(figures.get(i), COATS.get(i % COATS.size()), 0.05 + 0.02 * (i % 3));
      }
      return scene.photograph();
    }
  }

  /** A scene with 1, 3 or 4 channels. Wider samples are 257 times as large. */
  public static Mat converted(Mat colour, int channels, SampleType type) {
    Mat image = colour.clone();
    if (channels != 3) {
      cvtColor(colour, image, channels == 1 ? COLOR_BGR2GRAY : COLOR_BGR2BGRA);
    }
    if (type != SampleType.UINT8) {
      image.convertTo(image, type == SampleType.UINT16 ? CV_16U : CV_32F, 257, 0);
    }
    return image;
  }

  /** The people of the scene of this size, from left to right. Nearer ones are taller. */
  public static List<Figure> figures(int width, int height) {
    double[] nearness = {0.5, 0.1, 1, 0, 0.7};
    int count = Math.max(1, (int) (3.2 * width / height));
    List<Figure> figures = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      double near = nearness[i % nearness.length];
      double centre = width * (i + 0.6) / (count + 0.2);
      figures.add(new Figure(centre, height * (0.43 + 0.07 * near), height * (0.24 + 0.14 * near)));
    }
    return figures;
  }

  private void drawHouses() {
    double ground = HORIZON * height;
    double storey = 0.085 * height;
    fill(0, 0, width, ground, 0xa9cdee);
    for (int house = 0; house * 4 * storey < width; house++) {
      double left = house * 4 * storey;
      int storeys = 2 + random.nextInt(2);
      double roof = ground - (storeys + 0.3) * storey;
      fill(left, roof, 4 * storey, ground - roof, WALLS.get(house % WALLS.size()));
      fill(left, roof - 0.2 * storey, 4 * storey, 0.25 * storey, 0x7c5a50);
      for (int window = 0; window < 3 * storeys; window++) {
        int floor = window / 3;
        double x = left + (0.4 + 1.2 * (window % 3)) * storey;
        fill(x, roof + (floor + 0.35) * storey, 0.8 * storey, 0.5 * storey, 0x66798a);
      }
    }
  }

  private void drawPaving() {
    double top = HORIZON * height;
    fill(0, top, width, height, 0xaaa69e);
    for (double depth = 0.015 * height + 2; top < height; top += depth, depth *= 1.12) {
      double length = 4 * depth;
      for (double left = -length * random.nextDouble(); left < width; left += length) {
        fill(left, top, length - 1, depth - 1, 0xb0aca4 + 0x010101 * random.nextInt(10));
      }
    }
  }

  private void drawPerson(Figure figure, int coat, double step) {
    for (int side : new int[] {-1, 1}) {
      stroke(figure, side * 0.045, 0.52, side * (0.02 + step / 2), 0.74, 0.085, TROUSERS);
      stroke(figure, side * (0.02 + step / 2), 0.74, side * step, 0.96, 0.062, TROUSERS);
      stroke(figure, side * step, 0.98, side * (step + 0.025), 0.985, 0.04, HAIR);
      stroke(figure, side * 0.13, 0.48, side * 0.13, 0.52, 0.04, SKIN);
      stroke(figure, side * 0.095, 0.205, side * 0.13, 0.35, 0.062, coat);
      stroke(figure, side * 0.13, 0.35, side * 0.13, 0.46, 0.052, coat);
      stroke(figure, 0, 0.18, side * 0.095, 0.205, 0.06, coat);
      stroke(figure, side * 0.045, 0.23, side * 0.04, 0.49, 0.11, coat);
    }
    stroke(figure, 0, 0.055, 0, 0.065, 0.105, HAIR);
    stroke(figure, 0, 0.075, 0, 0.1, 0.08, SKIN);
  }

  /** Lengths are in the figure's heights, from the top of its head. */
  private void stroke(
      Figure at, double x0, double y0, double x1, double y1, double girth, int rgb) {
    Point from = point(at.centreX() + x0 * at.height(), at.top() + y0 * at.height());
    Point to = point(at.centreX() + x1 * at.height(), at.top() + y1 * at.height());
    line(canvas, from, to, colour(rgb), Math.max(1, (int) (girth * at.height())), LINE_AA, 0);
  }

  private void fill(double x, double y, double across, double down, int rgb) {
    rectangle(canvas, point(x, y), point(x + across, y + down), colour(rgb), FILLED, LINE_8, 0);
  }

  /** A camera's softness and grain, without which most gradients would be zero. */
  private HostImage photograph() {
    blur(canvas, canvas, new org.bytedeco.opencv.opencv_core.Size(3, 3));
    byte[] pixels = new byte[width * height * 3];
    canvas.data().get(pixels);
    for (int i = 0; i < pixels.length; i++) {
      // No colour is near enough to 0 or 255 to wrap.
      pixels[i] = (byte) (pixels[i] + random.nextInt(2 * GRAIN + 1) - GRAIN);
    }
    return HostImage.of(pixels, width, height, PixelFormat.BGR8);
  }

  private static Point point(double x, double y) {
    return new Point((int) Math.round(x), (int) Math.round(y));
  }

  private static Scalar colour(int rgb) {
    return new Scalar(rgb & 0xff, (rgb >> 8) & 0xff, rgb >> 16, 0);
  }
}
