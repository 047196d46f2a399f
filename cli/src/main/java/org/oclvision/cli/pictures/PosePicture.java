package org.oclvision.cli.pictures;

import static org.bytedeco.opencv.global.opencv_core.addWeighted;
import static org.bytedeco.opencv.global.opencv_imgproc.FILLED;
import static org.bytedeco.opencv.global.opencv_imgproc.LINE_AA;
import static org.bytedeco.opencv.global.opencv_imgproc.circle;
import static org.bytedeco.opencv.global.opencv_imgproc.line;

import java.awt.Color;
import java.util.List;
import java.util.Optional;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Point;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.oclvision.HostImage;
import org.oclvision.opencv.Drawing;
import org.oclvision.opencv.Mats;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.BodyPart;
import org.oclvision.pose.Keypoint;
import org.oclvision.pose.Person;

/** Shows skeletons on an 8-bit BGR copy of an image. Each part has a colour of its own. */
public final class PosePicture {
  public static final double OPACITY = 0.6;
  public static final double THRESHOLD = 0.05;

  /** OpenCV takes positions with this many bits after the point. */
  private static final int FRACTION_BITS = 4;

  private PosePicture() {}

  /** Leaves out the parts that do not score above the threshold. */
  @SuppressWarnings("try") // A PointerScope works by being open.
  public static HostImage draw(
      HostImage image, List<Person> people, double threshold, double opacity) {
    HostImage picture = Drawing.withBoxes(image, List.of());
    try (PointerScope scope = new PointerScope()) {
      Mat canvas = Mats.copyOf(picture);
      for (Person person : people) {
        List<Keypoint> shown =
            person.keypoints().stream().filter(point -> point.score() > threshold).toList();
        draw(canvas, new Person(person.layout(), shown, person.score()));
      }
      addWeighted(canvas, opacity, Mats.copyOf(picture), 1 - opacity, 0, canvas);
      canvas.data().get(picture.buffer().array());
    }
    return picture;
  }

  private static void draw(Mat canvas, Person person) {
    List<BodyPart> parts = person.layout().parts();
    int weight = weightOf(person);
    for (BodyLayout.Limb limb : person.layout().limbs()) {
      Optional<Keypoint> from = person.keypoint(parts.get(limb.from()));
      Optional<Keypoint> to = person.keypoint(parts.get(limb.to()));
      if (from.isPresent() && to.isPresent() && !isShoulderToEar(from.get(), to.get())) {
        Scalar color = colorOf(limb.to(), parts.size());
        line(canvas, at(from.get()), at(to.get()), color, weight, LINE_AA, FRACTION_BITS);
      }
    }
    for (Keypoint point : person.keypoints()) {
      Scalar color = colorOf(parts.indexOf(point.part()), parts.size());
      circle(
          canvas, at(point), (weight + 1) << FRACTION_BITS, color, FILLED, LINE_AA, FRACTION_BITS);
    }
  }

  /** Those limbs help to assemble people, and are no bones. */
  private static boolean isShoulderToEar(Keypoint from, Keypoint to) {
    return (from.part() == BodyPart.LEFT_SHOULDER && to.part() == BodyPart.LEFT_EAR)
        || (from.part() == BodyPart.RIGHT_SHOULDER && to.part() == BodyPart.RIGHT_EAR);
  }

  /** Nearer people get thicker lines. */
  private static int weightOf(Person person) {
    var xs = person.keypoints().stream().mapToDouble(Keypoint::x).summaryStatistics();
    var ys = person.keypoints().stream().mapToDouble(Keypoint::y).summaryStatistics();
    double size = Math.max(xs.getMax() - xs.getMin(), ys.getMax() - ys.getMin());
    return (int) Math.max(2, Math.min(100, size / 55));
  }

  private static Point at(Keypoint point) {
    return new Point(
        Math.round(Math.scalb(point.x(), FRACTION_BITS)),
        Math.round(Math.scalb(point.y(), FRACTION_BITS)));
  }

  private static Scalar colorOf(int part, int parts) {
    int rgb = Color.HSBtoRGB((float) part / parts, 1, 1);
    return new Scalar(rgb & 0xff, (rgb >> 8) & 0xff, (rgb >> 16) & 0xff, 0);
  }
}
