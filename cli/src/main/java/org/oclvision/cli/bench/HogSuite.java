package org.oclvision.cli.bench;

import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_BGR2GRAY;
import static org.bytedeco.opencv.global.opencv_imgproc.cvtColor;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.UMat;
import org.oclvision.Accelerator;
import org.oclvision.BadFileException;
import org.oclvision.ComputeDevice;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.PinnedImage;
import org.oclvision.cli.bench.OpenCvHog.Search;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.cli.support.Units;
import org.oclvision.hog.Detection;
import org.oclvision.hog.Grouping;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.opencv.Mats;

/** People detection from an image to boxes, beside OpenCV's CPU and OpenCL paths. */
final class HogSuite implements Suite {
  private static final HogSearch RAW = HogSearch.builder().grouping(Grouping.none()).build();

  @Override
  public String name() {
    return "hog";
  }

  @Override
  public void run(Bench bench) {
    List<HostImage> images =
        bench
            .image
            .map(file -> List.of(read(file)))
            .orElseGet(() -> List.of(StreetScene.draw(768, 576), StreetScene.draw(1920, 1080)));
    for (HostImage image : images) {
      try (Mat given = Mats.copyOf(image);
          Mat grey = new Mat()) {
        measure(bench, given);
        // OpenCV's OpenCL path takes only grey images.
        if (given.channels() == 3) {
          cvtColor(given, grey, COLOR_BGR2GRAY);
          measure(bench, grey);
        }
      }
    }
  }

  private static HostImage read(Path file) {
    HostImage image = ImageFiles.read8Bit(file);
    Extent window = HogModel.people().geometry().window();
    if (image.width() < window.width() || image.height() < window.height()) {
      throw new BadFileException(
          file, "it is smaller than the " + window + " window, which OpenCV cannot take");
    }
    return image;
  }

  private static void measure(Bench bench, Mat image) {
    String title =
        "HOG people detection, %sx%s %s, stride 8, scale 1.05"
            .formatted(image.cols(), image.rows(), image.channels() == 1 ? "grey" : "colour");
    // An accelerator of its own, so that the memory in use is this image's alone.
    try (Accelerator accelerator = bench.devices.open();
        HogDetector detector = HogDetector.create(accelerator, HogModel.people())) {
      Section section = new Section(title, accelerator.device().toString());
      timeOurs(bench.stopwatch, section, accelerator, detector, image);
      List<Detection> boxes = detector.detect(Mats.view(image));
      List<Detection> hits = detector.detect(Mats.view(image), RAW);
      section.ifPresent("OpenCV CPU", () -> timeCpu(bench.stopwatch, section, image, boxes, hits));
      if (image.channels() == 1) {
        section.ifPresent(
            "OpenCV OpenCL",
            () -> timeOpenCl(bench.stopwatch, section, accelerator.device(), image, boxes));
      }
      bench.report(section);
    }
  }

  private static void timeOurs(
      Stopwatch stopwatch,
      Section section,
      Accelerator accelerator,
      HogDetector detector,
      Mat mat) {
    section.ours("oclvision, from a Mat", stopwatch.time(() -> detector.detect(Mats.view(mat))));
    section.facts().put("Our device memory", Units.bytes(accelerator.usage().deviceBytes()));
    HostImage image = Mats.view(mat);
    try (PinnedImage pinned = Bench.pinnedCopy(accelerator, image);
        DeviceImage resident = accelerator.upload(image)) {

      section.ours("oclvision, from a pinned image", stopwatch.time(() -> detector.detect(pinned)));
      section.ours("oclvision, on the device", stopwatch.time(() -> detector.detect(resident)));
      section.stagesMs().putAll(stopwatch.stages(accelerator, () -> detector.detect(pinned)));
      List<Detection> boxes = detector.detect(image);
      if (!boxes.equals(detector.detect(pinned)) || !boxes.equals(detector.detect(resident))) {
        section.check(false, "our results from a Mat, a pinned and a device image are not equal");
      }
    }
  }

  private static void timeCpu(
      Stopwatch stopwatch,
      Section section,
      Mat image,
      List<Detection> boxes,
      List<Detection> hits) {
    try (OpenCvHog openCv = new OpenCvHog(HogModel.people())) {
      section.rival(
          OpenCvDevice.cpuLabel(), stopwatch.time(() -> openCv.onCpu(image, Search.DEFAULT)));
      BoxAgreement raw =
          BoxAgreement.of(hits, openCv.reference(image, Search.DEFAULT.grouped(0, false)));
      BoxAgreement grouped = BoxAgreement.of(boxes, openCv.reference(image, Search.DEFAULT));
      // One hit on the other side of the threshold may move a group.
      boolean groupsAgree = grouped.isWithinTolerance() || !raw.unshared().isEmpty();
      section.check(
          raw.isWithinTolerance() && groupsAgree,
          String.format(
              Locale.ROOT,
              "with OpenCV CPU, %s, %s, scores within %.1e",
              grouped.describe("boxes"),
              raw.describe("raw hits"),
              raw.scoreDifference()));
    }
  }

  private static void timeOpenCl(
      Stopwatch stopwatch, Section section, ComputeDevice device, Mat grey, List<Detection> boxes) {
    // First, because a detector keeps its weights on the device that was current when it was made.
    OpenCvDevice.use(device);
    try (OpenCvHog openCv = new OpenCvHog(HogModel.people());
        UMat uploaded = new UMat()) {
      section.rival(
          "OpenCV OpenCL, from a Mat",
          stopwatch.time(
              () -> {
                grey.copyTo(uploaded);
                openCv.onOpenCl(uploaded, Search.DEFAULT);
              }));
      // No check: this path is known to differ from OpenCV's own CPU path.
      BoxAgreement agreement = BoxAgreement.of(boxes, openCv.onOpenCl(uploaded, Search.DEFAULT));
      section.facts().put("With OpenCV OpenCL", agreement.describe("boxes"));
    }
  }
}
