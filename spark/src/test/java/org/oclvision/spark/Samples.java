package org.oclvision.spark;

import java.nio.file.Path;
import java.util.Arrays;
import org.apache.spark.sql.SparkSession;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.hog.Grouping;
import org.oclvision.hog.HogSearch;
import org.oclvision.opencv.ImageBytes;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.PoseOptions;
import org.oclvision.pose.planted.PlantedMaps;
import org.oclvision.pose.planted.PlantedModel;
import org.oclvision.pose.planted.Skeletons;
import org.oclvision.warp.Border;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;

/** Generated inputs, and options that are not the defaults. */
final class Samples {
  static final String PROTOTXT = "pose.prototxt";
  static final String WEIGHTS = "pose.caffemodel";
  static final HogSearch SEARCH =
      HogSearch.builder()
          .scale(1.2)
          .padding(8, 8)
          .threshold(-1)
          .grouping(Grouping.suppressOverlaps(0.4))
          .build();
  static final PoseOptions POSE_OPTIONS =
      PoseOptions.builder().netResolution(656, 368).maxPeople(2).build();
  static final Warp WARP =
      Warp.rotateToFit(30).interpolation(Interpolation.CUBIC).border(Border.REFLECT);

  private Samples() {}

  /** Each number gives another size, and so other results. */
  static byte[] street(int number, String extension) {
    return ImageBytes.encode(StreetScene.draw(480 + 3 * number, 270 + number), extension);
  }

  static byte[] firstHalf(byte[] file) {
    return Arrays.copyOf(file, file.length / 2);
  }

  /** A model that finds three people in anything. */
  static void writePoseModel(Path folder) {
    PlantedModel.write(
        PlantedModel.smallestNet(BodyLayout.COCO.channels()),
        new PlantedMaps(BodyLayout.COCO, 656, 368)
            .plant(Skeletons.crowd(BodyLayout.COCO, 3, 656, 368, 1)),
        folder.resolve(PROTOTXT),
        folder.resolve(WEIGHTS));
  }

  static SparkPoseModel poseModel(SparkSession spark, Path folder) {
    return SparkPoseModel.readCaffe(spark, folder + "/" + PROTOTXT, folder + "/" + WEIGHTS);
  }
}
