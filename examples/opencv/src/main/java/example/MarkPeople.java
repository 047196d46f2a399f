package example;

import static org.bytedeco.opencv.global.opencv_imgproc.rectangle;

import java.nio.file.Path;
import java.util.List;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Rect;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.oclvision.Accelerator;
import org.oclvision.hog.Detection;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.opencv.Mats;

/** Finds the people in a Mat, draws their boxes with OpenCV and prints how many there are. */
public final class MarkPeople {
  private MarkPeople() {}

  /** Takes the picture to read and the one to write. */
  public static void main(String[] arguments) {
    try (Accelerator gpu = Accelerator.open();
        HogDetector detector = HogDetector.create(gpu, HogModel.people());
        Mat picture = Mats.copyOf(ImageFiles.read8Bit(Path.of(arguments[0])))) {
      List<Detection> people = detector.detect(Mats.view(picture));
      for (Detection person : people) {
        try (Rect box = new Rect(person.x(), person.y(), person.width(), person.height())) {
          rectangle(picture, box, Scalar.GREEN);
        }
      }
      ImageFiles.write(Path.of(arguments[1]), Mats.view(picture));
      System.out.println(people.size() + " people");
    }
  }
}
