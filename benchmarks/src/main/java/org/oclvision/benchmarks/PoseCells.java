package org.oclvision.benchmarks;

import static org.oclvision.benchmarks.Scenes.EIGHT_K;
import static org.oclvision.benchmarks.Scenes.HD;
import static org.oclvision.benchmarks.Scenes.TINY;
import static org.oclvision.benchmarks.Scenes.VGA;
import static org.oclvision.benchmarks.Way.ASYNC;
import static org.oclvision.benchmarks.Way.MAT;
import static org.oclvision.benchmarks.Way.PINNED;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.oclvision.cli.support.NetFiles;
import org.oclvision.cli.support.Size;
import org.oclvision.net.Blob;
import org.oclvision.net.seeded.PoseNet;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.Person;
import org.oclvision.pose.PoseDecoder;
import org.oclvision.pose.PoseEstimator;
import org.oclvision.pose.PoseOptions;
import org.oclvision.pose.planted.PlantedMaps;
import org.oclvision.pose.planted.PlantedModel;
import org.oclvision.pose.planted.Skeletons;

/**
 * From a frame to people, who are planted in the network's output. OpenCV runs the network alone.
 */
final class PoseCells {
  static final int PEOPLE = 10;
  static final Size FRAME = new Size(1280, 720);

  private static final BodyLayout LAYOUT = BodyLayout.COCO;
  private static final Size NET = new Size(656, 368);
  private static final PoseOptions OPTIONS =
      PoseOptions.builder().netResolution(NET.width(), NET.height()).build();

  private PoseCells() {}

  static void addTo(Matrix matrix) {
    Job<List<Person>> whole = estimating(FRAME, PoseCells::lightweight);
    for (Rival rival : List.of(Rival.OPENCV_CPU, Rival.OPENCV_OPENCL)) {
      whole.beside(
          rival,
          scope ->
              Work.withoutResult(
                  NetCells.inOpenCv(
                          scope,
                          NetCells.LIGHTWEIGHT,
                          NetCells.POSE_INPUT,
                          rival == Rival.OPENCV_OPENCL)
                      .run()));
    }
    matrix
        .add("pose.estimate", "lightweight", Load.of(FRAME), whole)
        .through(Way.ofImages())
        .inHalves(PINNED)
        .inHalves(ASYNC);
    for (Size size : List.of(TINY, VGA, HD, EIGHT_K)) {
      matrix
          .add("pose.estimate", "without-net", Load.of(size), estimating(size, PoseCells::smallest))
          .scaled()
          .through(MAT);
    }
    Job.Ours<List<Person>> analyzing =
        (scope, cell) -> {
          PoseEstimator estimator = scope.own(PoseEstimator.create(scope.gpu(), smallest().read()));
          PoseOptions options = OPTIONS.toBuilder().heatmaps(true).build();
          return cell.way()
              .reading(
                  scope, Scenes.street(FRAME), image -> estimator.analyze(image, options).people());
        };
    matrix
        .add("pose.analyze", "heatmaps-without-net", Load.of(FRAME), job(analyzing, PEOPLE))
        .through(PINNED);
    for (int people : List.of(1, 10, 100)) {
      Size net = new Size(1920, 1072);
      Job.Ours<List<Person>> decoding =
          (scope, cell) -> {
            PoseDecoder decoder = scope.own(PoseDecoder.create(scope.gpu()));
            Blob maps = scope.own(crowd(people, net).upload(scope.gpu()));
            return Work.returning(() -> decoder.decode(maps, net.width(), net.height()));
          };
      matrix
          .add("pose.decode", "crowd", Load.counting(people, "people", net), job(decoding, people))
          .scaled();
    }
  }

  static NetFiles lightweight() {
    return planted("planted-lightweight", PoseNet.LIGHTWEIGHT.prototxt());
  }

  private static NetFiles smallest() {
    return planted("planted-smallest", PlantedModel.smallestNet(LAYOUT.channels()));
  }

  private static NetFiles planted(String name, String layers) {
    Path prototxt = Scenes.file(name + ".prototxt", file -> {});
    return new NetFiles(
        Scenes.file(
            name + ".caffemodel",
            file -> PlantedModel.write(layers, crowd(PEOPLE, NET), prototxt, file)),
        prototxt);
  }

  private static PlantedMaps crowd(int people, Size net) {
    return new PlantedMaps(LAYOUT, net.width(), net.height())
        .plant(Skeletons.crowd(LAYOUT, people, net.width(), net.height(), 1));
  }

  private static Job<List<Person>> estimating(Size size, Supplier<NetFiles> files) {
    return job(
        (scope, cell) -> {
          PoseEstimator estimator =
              scope.own(PoseEstimator.create(scope.gpu(), files.get().read(), cell.precision()));
          return cell.way() == ASYNC
              ? Work.streaming(
                  scope, Scenes.street(size), image -> estimator.estimateAsync(image, OPTIONS))
              : cell.way()
                  .reading(scope, Scenes.street(size), image -> estimator.estimate(image, OPTIONS));
        },
        PEOPLE);
  }

  private static Job<List<Person>> job(Job.Ours<List<Person>> ours, int people) {
    return new Job<>(
        ours,
        (found, reference, precision) -> Check.ofCounts(found.size(), people, "planted people"));
  }
}
