package org.oclvision.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.oclvision.Accelerator;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;
import org.oclvision.hog.Detection;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;
import org.oclvision.net.NetworkModel;
import org.oclvision.opencv.ImageBytes;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.BodyPart;
import org.oclvision.pose.Keypoint;
import org.oclvision.pose.Person;
import org.oclvision.pose.PoseAnalysis;
import org.oclvision.pose.PoseEstimator;
import org.oclvision.testing.TempFolder;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;

/** A Spark in this JVM, and the plain library, whose results and errors every row must have. */
final class Local {
  /** Two threads, and two attempts at each task. */
  static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2,2]")
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.sql.shuffle.partitions", 2)
          .getOrCreate();

  static final Accelerator DEVICE = Accelerator.open();
  static final HogDetector DETECTOR = HogDetector.create(DEVICE, HogModel.people());
  static final PoseEstimator ESTIMATOR = PoseEstimator.create(DEVICE, poseModel());
  private static final Warper WARPER = Warper.create(DEVICE);

  private Local() {}

  static String error(Row result) {
    return result.getAs("error");
  }

  static List<Row> list(Row row, String field) {
    return row.getList(row.fieldIndex(field));
  }

  static void assertSameDetections(Row hog, Path file, HogSearch search) {
    assertSame(
        hog,
        file,
        ImageFiles::read8Bit,
        image -> {
          assertSize(hog, image);
          assertThat(list(hog, "detections").stream().map(Local::detection))
              .containsExactlyElementsOf(DETECTOR.detect(image, search));
        });
  }

  static void assertSamePeople(Row pose, Path file) {
    assertSame(
        pose,
        file,
        ImageFiles::read8Bit,
        image -> {
          assertSize(pose, image);
          assertSamePeople(pose, ESTIMATOR.analyze(image, Samples.POSE_OPTIONS));
          assertThat(list(pose, "people")).hasSize(2);
        });
  }

  static void assertSamePeople(Row pose, PoseAnalysis expected) {
    BodyLayout layout = BodyLayout.valueOf(pose.getAs("layout"));
    assertThat(list(pose, "people").stream())
        .map(it -> new Person(layout, keypoints(it, "keypoints"), it.getAs("score")))
        .isEqualTo(expected.people());
    assertThat(keypoints(pose, "candidates")).isNotEmpty().isEqualTo(expected.candidates());
  }

  static void assertSameWarp(Row result, Path file, Warp warp) {
    assertSame(
        result,
        file,
        ImageFiles::read,
        image -> {
          HostImage expected = WARPER.apply(warp, image);
          HostImage found = ImageBytes.decode(result.getAs("content"), Long.MAX_VALUE);
          assertSize(result, expected);
          assertThat(found.format()).isEqualTo(expected.format());
          assertThat(found.buffer().mismatch(expected.buffer())).as("%s", file).isEqualTo(-1);
        });
  }

  private static void assertSame(
      Row result, Path file, Function<Path, HostImage> reader, Consumer<HostImage> check) {
    HostImage image;
    try {
      image = reader.apply(file);
    } catch (BadFileException e) {
      assertThat(error(result)).isEqualTo(Files.exists(file) ? e.problem() : "no such file");
      for (int field = 0; field < result.size() - 1; field++) {
        assertThat(result.isNullAt(field)).isTrue();
      }
      return;
    }
    assertThat(error(result)).as("%s", file).isNull();
    check.accept(image);
  }

  private static void assertSize(Row result, HostImage image) {
    assertThat(List.<Object>of(result.getAs("width"), result.getAs("height")))
        .containsExactly(image.width(), image.height());
  }

  private static Detection detection(Row box) {
    return new Detection(
        box.getAs("x"),
        box.getAs("y"),
        box.getAs("width"),
        box.getAs("height"),
        box.getAs("score"),
        box.getAs("hits"));
  }

  private static List<Keypoint> keypoints(Row row, String field) {
    return list(row, field).stream()
        .map(
            it ->
                new Keypoint(
                    BodyPart.valueOf(it.getAs("part")),
                    it.getAs("x"),
                    it.getAs("y"),
                    it.getAs("score")))
        .toList();
  }

  private static NetworkModel poseModel() {
    try (TempFolder folder = new TempFolder()) {
      Samples.writePoseModel(folder.path());
      return NetworkModel.readCaffe(
          folder.resolve(Samples.PROTOTXT), folder.resolve(Samples.WEIGHTS));
    }
  }
}
