package org.oclvision.cli.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.Accelerator;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.opencv.Mats;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warper;

/** oclvision's warps. */
final class OurRotator implements Rotator {
  final Accelerator accelerator;
  final Warper warper;

  /** The image and then the result, once there are any. */
  private final List<DeviceImage> images = new ArrayList<>();

  /** Takes charge of the accelerator. */
  OurRotator(Accelerator accelerator) {
    this.accelerator = accelerator;
    this.warper = Warper.create(accelerator);
  }

  @Override
  public void upload(Mat image) {
    HostImage view = Mats.view(image);
    if (images.isEmpty() || !isLike(images.get(0), view)) {
      freeImages();
      while (images.size() < 2) {
        images.add(accelerator.allocate(view.width(), view.height(), view.format()));
      }
    }
    view.copyTo(images.get(0));
  }

  @Override
  public void rotate(double degrees, Interpolation filter) {
    warper.rotate(images.get(0), degrees, filter, images.get(1));
  }

  @Override
  public void keepResult() {
    Collections.reverse(images);
  }

  @Override
  public void finish() {
    accelerator.finish();
  }

  @Override
  public void download(Mat result) {
    images.get(1).copyTo(Mats.view(result));
  }

  @Override
  public void close() {
    freeImages();
    warper.close();
    accelerator.close();
  }

  private void freeImages() {
    images.forEach(DeviceImage::close);
    images.clear();
  }

  private static boolean isLike(DeviceImage held, HostImage image) {
    return held.width() == image.width()
        && held.height() == image.height()
        && held.format().equals(image.format());
  }
}
