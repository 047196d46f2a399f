package org.oclvision.cli.pictures;

import java.util.List;
import java.util.Locale;
import org.oclvision.HostImage;
import org.oclvision.PixelImage;
import org.oclvision.hog.Detection;
import org.oclvision.opencv.Drawing;

/** Shows detections and their scores on a copy of the image. */
public final class DetectionPicture {
  private DetectionPicture() {}

  public static HostImage draw(PixelImage image, List<Detection> detections) {
    return Drawing.withBoxes(image, detections.stream().map(DetectionPicture::box).toList());
  }

  private static Drawing.Box box(Detection found) {
    String score = String.format(Locale.ROOT, "%.2f", found.score());
    return new Drawing.Box(found.x(), found.y(), found.width(), found.height(), score);
  }
}
