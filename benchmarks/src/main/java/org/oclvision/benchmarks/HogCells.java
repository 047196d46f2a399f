package org.oclvision.benchmarks;

import static org.bytedeco.opencv.global.opencv_dnn.NMSBoxes;
import static org.oclvision.PixelFormat.BGR8;
import static org.oclvision.PixelFormat.GRAY8;
import static org.oclvision.benchmarks.Scenes.EIGHT_K;
import static org.oclvision.benchmarks.Scenes.HD;
import static org.oclvision.benchmarks.Scenes.ODD;
import static org.oclvision.benchmarks.Scenes.TINY;
import static org.oclvision.benchmarks.Scenes.UHD;
import static org.oclvision.benchmarks.Scenes.VGA;
import static org.oclvision.benchmarks.Way.ASYNC;
import static org.oclvision.benchmarks.Way.DEVICE;
import static org.oclvision.benchmarks.Way.MAT;
import static org.oclvision.benchmarks.Way.POOL;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.RectVector;
import org.bytedeco.opencv.opencv_core.UMat;
import org.jspecify.annotations.Nullable;
import org.oclvision.AcceleratorPool;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.cli.bench.BoxAgreement;
import org.oclvision.cli.bench.OpenCvDevice;
import org.oclvision.cli.bench.OpenCvHog;
import org.oclvision.cli.bench.OpenCvHog.Search;
import org.oclvision.cli.support.NetValues;
import org.oclvision.cli.support.Size;
import org.oclvision.hog.Detection;
import org.oclvision.hog.Grouping;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogGeometry;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;
import org.oclvision.net.graph.Shape;
import org.oclvision.opencv.Mats;

/** From the default people detector on 1080p colour. */
final class HogCells {
  private static final double OVERLAP = 0.3;
  private static final int HITS_OF_RANDOM_MODELS = 300;

  /** Past these, OpenCV's grouping takes many seconds: its time grows with their square. */
  private static final int MOST_HITS_TO_GROUP = 10_000;

  private static final int MOST_HITS_TO_SHIFT = 1000;

  /** A window whose score is within rounding of the threshold may move a group. */
  private static final double SHARE_OF_BOXES = 0.98;

  private enum Merging {
    NONE,
    SIMILAR,
    MEAN_SHIFT,
    SUPPRESSION
  }

  /** A search. With {@code hits} above 0, its threshold is the one that gives so many. */
  private static final class Setup {
    final Size size;
    Supplier<HogModel> model = HogModel::people;
    PixelFormat format = BGR8;
    int stride = 8;
    int padding;
    double scale = 1.05;
    Merging merging = Merging.SIMILAR;
    int hits;
    private @Nullable Double threshold;

    Setup(Size size, Consumer<Setup> changes) {
      this.size = size;
      changes.accept(this);
    }

    HostImage image() {
      return Scenes.street(size, format);
    }

    HogSearch ours(Scope scope) {
      Grouping grouping =
          switch (merging) {
            case NONE -> Grouping.none();
            case SIMILAR -> Grouping.similarBoxes(2);
            case MEAN_SHIFT -> Grouping.meanShift(0);
            case SUPPRESSION -> Grouping.suppressOverlaps(OVERLAP);
          };
      return windows().threshold(threshold(scope)).grouping(grouping).build();
    }

    Search theirs(Scope scope) {
      return new Search(
          stride,
          padding,
          scale,
          threshold(scope),
          merging == Merging.SIMILAR ? 2 : 0,
          merging == Merging.MEAN_SHIFT);
    }

    private HogSearch.Builder windows() {
      return HogSearch.builder().stride(stride, stride).padding(padding, padding).scale(scale);
    }

    private double threshold(Scope scope) {
      if (hits > 0 && threshold == null) {
        try (HogDetector detector = HogDetector.create(scope.helper(), model.get())) {
          List<Detection> all =
              detector.detect(image(), windows().threshold(-1e6).grouping(Grouping.none()).build());
          threshold = (all.get(hits - 1).score() + all.get(hits).score()) / 2;
        }
      }
      return threshold == null ? 0 : threshold;
    }
  }

  private HogCells() {}

  static void addTo(Matrix matrix) {
    detect(matrix, "people", HD, it -> {}).through(Way.ofImages()).through(POOL);
    // 160x120 is smaller than this model's window.
    for (Size size : List.of(new Size(320, 240), VGA, ODD, HD, UHD, EIGHT_K)) {
      detect(matrix, "people", size, it -> {}).scaled().through(MAT);
    }
    for (Size size : List.of(VGA, HD)) {
      detect(matrix, "grey", size, it -> it.format = GRAY8).through(MAT, DEVICE);
    }
    for (Size size : List.of(TINY, VGA, HD)) {
      detect(matrix, "daimler", size, it -> it.model = HogModel::daimler).through(MAT);
    }
    detect(matrix, "stride-4", VGA, it -> it.stride = 4).through(MAT);
    detect(matrix, "stride-16", HD, it -> it.stride = 16).through(MAT);
    detect(matrix, "padding-32", VGA, it -> it.padding = 32).through(MAT);
    detect(matrix, "scale-1.2", HD, it -> it.scale = 1.2).through(MAT);
    geometry(matrix, "window-32x32", HogGeometry.builder().window(32, 32));
    geometry(matrix, "window-128x128", HogGeometry.builder().window(128, 128));
    geometry(matrix, "18-signed-bins", HogGeometry.builder().bins(18).signedGradients(true));
    geometry(
        matrix,
        "cell-4",
        HogGeometry.builder().window(40, 40).block(8, 8).blockStride(4, 4).cell(4, 4));
    geometry(
        matrix,
        "cell-6-block-18",
        HogGeometry.builder().window(48, 96).block(18, 18).blockStride(6, 6).cell(6, 6));
    for (int hits : List.of(1000, 10_000, 100_000)) {
      flood(matrix, "flood-raw", hits, Merging.NONE);
      flood(matrix, "flood-grouped", hits, Merging.SIMILAR);
      flood(matrix, "flood-suppressed", hits, Merging.SUPPRESSION);
      flood(matrix, "flood-mean-shift", hits / 10, Merging.MEAN_SHIFT);
    }
    HogWindowCells.addTo(matrix);
  }

  private static void flood(Matrix matrix, String variant, int hits, Merging merging) {
    Setup setup =
        new Setup(
            HD,
            it -> {
              it.hits = hits;
              it.merging = merging;
              // Mean shift weights hits by their scores, which must then be positive.
              it.model = () -> withBias(HogModel.people(), 10);
            });
    matrix.add("hog.detect", variant, Load.counting(hits, "hits", HD), job(setup)).scaled();
  }

  private static HogModel withBias(HogModel model, float bias) {
    float[] weights = Arrays.copyOf(model.weights(), model.geometry().descriptorLength() + 1);
    weights[weights.length - 1] = bias;
    return HogModel.of(model.geometry(), weights);
  }

  private static void geometry(Matrix matrix, String variant, HogGeometry.Builder builder) {
    HogGeometry geometry = builder.build();
    Consumer<Setup> changes =
        it -> {
          it.model =
              () ->
                  HogModel.of(
                      geometry,
                      NetValues.noise(Shape.of(geometry.descriptorLength() + 1)).floats());
          it.stride = geometry.blockStride().width();
          it.hits = HITS_OF_RANDOM_MODELS;
        };
    detect(matrix, variant, VGA, changes).through(MAT);
  }

  private static Matrix.Entry detect(
      Matrix matrix, String variant, Size size, Consumer<Setup> changes) {
    return matrix.add("hog.detect", variant, Load.of(size), job(new Setup(size, changes)));
  }

  private static Job<List<Detection>> job(Setup setup) {
    Job<List<Detection>> job =
        new Job<>(
            (scope, cell) -> ours(scope, cell.way(), setup),
            (found, reference, precision) -> check(found, reference.get()));
    int most =
        switch (setup.merging) {
          case NONE -> Integer.MAX_VALUE;
          case SIMILAR, SUPPRESSION -> MOST_HITS_TO_GROUP;
          case MEAN_SHIFT -> MOST_HITS_TO_SHIFT;
        };
    if (setup.hits <= most) {
      job.beside(Rival.OPENCV_CPU, scope -> onCpu(scope, setup));
    }
    if (setup.format.equals(GRAY8)) {
      job.beside(Rival.OPENCV_OPENCL, scope -> onOpenCl(scope, setup, false));
      job.beside(Rival.OPENCV_UMAT, scope -> onOpenCl(scope, setup, true));
    }
    return job;
  }

  private static Work<List<Detection>> ours(Scope scope, Way way, Setup setup) {
    HogSearch search = setup.ours(scope);
    HostImage image = setup.image();
    if (way == POOL) {
      AcceleratorPool<HogDetector> pool =
          scope.own(
              AcceleratorPool.open(
                  List.of(scope.device()), gpu -> HogDetector.create(gpu, setup.model.get())));
      return Work.streamed(
          scope, () -> () -> pool.submit(detector -> detector.detect(image, search)));
    }
    HogDetector detector = scope.own(HogDetector.create(scope.gpu(), setup.model.get()));
    return way == ASYNC
        ? Work.streaming(scope, image, frame -> detector.detectAsync(frame, search))
        : way.reading(scope, image, frame -> detector.detect(frame, search));
  }

  private static Work<List<Detection>> onCpu(Scope scope, Setup setup) {
    Search search = setup.theirs(scope);
    OpenCvHog hog = scope.own(new OpenCvHog(setup.model.get()));
    Mat image = scope.own(Mats.copyOf(setup.image()));
    return setup.merging == Merging.SUPPRESSION
        // On several threads, boxes may get one another's scores and so suppress the wrong ones.
        ? Work.of(
            () -> suppress(hog.onCpu(image, search)), () -> suppress(hog.reference(image, search)))
        : Work.returning(() -> hog.onCpu(image, search));
  }

  private static List<Detection> suppress(List<Detection> hits) {
    try (RectVector boxes = new RectVector(hits.size());
        FloatPointer scores = new FloatPointer((long) hits.size());
        IntPointer kept = new IntPointer()) {
      for (int i = 0; i < hits.size(); i++) {
        Detection hit = hits.get(i);
        boxes.get(i).x(hit.x()).y(hit.y()).width(hit.width()).height(hit.height());
        scores.put(i, (float) hit.score());
      }
      NMSBoxes(boxes, scores, 0, (float) OVERLAP, kept);
      return LongStream.range(0, kept.limit()).mapToObj(i -> hits.get(kept.get(i))).toList();
    }
  }

  private static Work<List<Detection>> onOpenCl(Scope scope, Setup setup, boolean resident) {
    Search search = setup.theirs(scope);
    OpenCvDevice.use(scope.device());
    OpenCvHog hog = scope.own(new OpenCvHog(setup.model.get()));
    Mat image = scope.own(Mats.copyOf(setup.image()));
    UMat uploaded = OpenCvStep.upload(scope, setup.image());
    return Work.returning(
        () -> {
          if (!resident) {
            image.copyTo(uploaded);
          }
          return hog.onOpenCl(uploaded, search);
        });
  }

  /** By their boxes alone, which may be a pixel apart: mean shift truncates its corners. */
  static Check check(List<Detection> found, List<Detection> expected) {
    List<Detection> rest = BoxAgreement.of(found, expected).unshared();
    int all = found.size() + expected.size();
    long alone =
        rest.size() > MOST_HITS_TO_GROUP
            ? rest.size()
            : rest.stream()
                .filter(box -> rest.stream().filter(other -> isNear(box, other)).count() < 2)
                .count();
    return new Check(
        alone <= (1 - SHARE_OF_BOXES) * all,
        "%s boxes for %s, %s unmatched".formatted(found.size(), expected.size(), alone));
  }

  private static boolean isNear(Detection a, Detection b) {
    return Math.max(Math.abs(a.x() - b.x()), Math.abs(a.y() - b.y())) <= 1
        && Math.max(Math.abs(a.width() - b.width()), Math.abs(a.height() - b.height())) <= 1;
  }
}
