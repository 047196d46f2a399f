package example;

import java.io.File;
import java.io.IOException;
import javax.imageio.ImageIO;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;

/** Prints how many people are in a picture. */
public final class CountPeople {
  private CountPeople() {}

  /** Takes the name of the picture. */
  public static void main(String[] arguments) throws IOException {
    try (Accelerator gpu = Accelerator.open();
        HogDetector detector = HogDetector.create(gpu, HogModel.people())) {
      HostImage picture = HostImage.of(ImageIO.read(new File(arguments[0])));
      System.out.println(detector.detect(picture).size() + " people");
    }
  }
}
