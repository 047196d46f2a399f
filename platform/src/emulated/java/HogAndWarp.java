import java.io.File;
import java.io.IOException;
import java.util.zip.CRC32;
import javax.imageio.ImageIO;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.hog.Detection;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;

/** Prints results that must be the same on every platform, for test-emulated.sh to compare. */
public final class HogAndWarp {
  private HogAndWarp() {}

  /** Takes a picture of people. */
  public static void main(String[] arguments) throws IOException {
    HostImage picture = HostImage.of(ImageIO.read(new File(arguments[0])));
    try (Accelerator gpu = Accelerator.open();
        HogDetector detector = HogDetector.create(gpu, HogModel.people());
        Warper warper = Warper.create(gpu)) {
      System.err.printf(
          "%s on %s, %s%n",
          System.getProperty("os.name"), System.getProperty("os.arch"), gpu.device());
      for (Detection person : detector.detect(picture)) {
        System.out.printf(
            "person %dx%d at %d, %d, score %.3f\n",
            person.width(), person.height(), person.x(), person.y(), person.score());
      }
      CRC32 pixels = new CRC32();
      pixels.update(
          warper.apply(Warp.rotate(30).interpolation(Interpolation.CUBIC), picture).toByteArray());
      System.out.printf("rotation %08x\n", pixels.getValue());
    }
  }
}
