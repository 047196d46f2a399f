package org.oclvision.benchmarks;

import static org.oclvision.PixelFormat.GRAY16;
import static org.oclvision.PixelFormat.GRAY_FLOAT;
import static org.oclvision.benchmarks.Scenes.EIGHT_K;
import static org.oclvision.benchmarks.Scenes.HD;
import static org.oclvision.benchmarks.Scenes.TINY;
import static org.oclvision.benchmarks.Scenes.UHD;
import static org.oclvision.benchmarks.Scenes.VGA;
import static org.oclvision.benchmarks.Way.ARRAY;
import static org.oclvision.benchmarks.Way.ASYNC;
import static org.oclvision.benchmarks.Way.DEVICE;
import static org.oclvision.benchmarks.Way.PINNED;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.cli.scenes.RoomAgreement;
import org.oclvision.cli.scenes.RoomScene;
import org.oclvision.cli.support.SampleValues;
import org.oclvision.cli.support.Size;
import org.oclvision.depth.Calibration;
import org.oclvision.depth.ColorGeometry;
import org.oclvision.depth.DepthRegistration;
import org.oclvision.depth.Extrinsics;
import org.oclvision.depth.FrameSize;
import org.oclvision.depth.RegistrationOptions;

/**
 * From a Kinect v2's frame into 1080p. OpenCV's preset lacks the rgbd module, so there is no rival,
 * and results are checked against the ray trace.
 */
final class DepthCells {
  private static final Calibration KINECT = RoomScene.CAMERAS;
  private static final Extrinsics UNMOVED = Extrinsics.ofTranslation(0, 0, 0);
  private static final Map<Calibration, HostImage> FRAMES = new HashMap<>();

  /** Neither camera sees all that the other does. */
  private static final double COVERED = 0.5;

  /** In the smallest frame, 3% of the pixels lie on an edge or a steep floor. */
  private static final double CLOSE = 0.95;

  private record Setup(Calibration rig, Size size, ColorGeometry geometry) {
    Setup(Calibration rig, Size size) {
      this(rig, size, ColorGeometry.RAW);
    }

    DepthRegistration open(Scope scope) {
      RegistrationOptions.Builder options = RegistrationOptions.builder().geometry(geometry);
      return scope.own(
          DepthRegistration.create(scope.gpu(), rig, options.outputSize(frameSize(size)).build()));
    }

    Lens lens() {
      FrameSize whole = rig.colorSize();
      Lens lens =
          rig.colorLens()
              .scaled(
                  (double) size.width() / whole.width(), (double) size.height() / whole.height());
      return geometry == ColorGeometry.RAW ? lens : lens.withoutDistortion();
    }

    HostImage blank(PixelFormat format) {
      return Scenes.blank(size, format);
    }

    Job<HostImage> job(double tolerance, Job.Ours<HostImage> ours) {
      return new Job<>(
          ours,
          (found, reference, precision) -> {
            RoomAgreement truth = RoomAgreement.of(found, lens(), rig.depthToColor(), tolerance);
            return new Check(
                truth.covered() >= COVERED && truth.close() >= CLOSE, truth.describe());
          });
    }
  }

  private DepthCells() {}

  static void addTo(Matrix matrix) {
    Setup base = new Setup(KINECT, HD);
    register(matrix, "kinect2", base, GRAY16).through(Way.ofImages());
    for (Size size :
        List.of(new Size(160, 90), new Size(640, 360), new Size(1001, 563), HD, UHD, EIGHT_K)) {
      register(matrix, "kinect2", new Setup(KINECT, size), GRAY16).scaled();
    }
    register(matrix, "kinect2-float", base, GRAY_FLOAT).through(PINNED, DEVICE);
    register(
            matrix, "kinect2-undistorted", new Setup(KINECT, HD, ColorGeometry.UNDISTORTED), GRAY16)
        .through(DEVICE);
    Extrinsics beside = Extrinsics.ofTranslation(0.025, 0, 0);
    Extrinsics rolled =
        Extrinsics.of(new double[] {0, -1, 0, 1, 0, 0, 0, 0, 1}, new double[] {0.1, 0, 0});
    rig(matrix, "vga-pair", VGA, 580, VGA, 525, beside);
    rig(matrix, "stereo-848x480", new Size(848, 480), 425, new Size(1280, 720), 915, beside);
    rig(matrix, "wide-1024x1024", new Size(1024, 1024), 505, UHD, 1820, KINECT.depthToColor());
    rig(matrix, "tof-160x120", TINY, 120, HD, 1400, beside);
    rig(matrix, "rolled-90", VGA, 400, HD, 1400, rolled);
    addLabels(matrix, base);
    addPoints(matrix, base);
    addColour(matrix, base);
  }

  static HostImage frameOf(Calibration rig) {
    return FRAMES.computeIfAbsent(
        rig, it -> RoomScene.depth(it.depthLens(), it.depthSize().orElseThrow()));
  }

  private static void rig(
      Matrix matrix,
      String name,
      Size depth,
      double depthFocus,
      Size colour,
      double colourFocus,
      Extrinsics motion) {
    Calibration rig =
        Calibration.of(
            lens(depth, depthFocus),
            frameSize(depth),
            lens(colour, colourFocus),
            frameSize(colour),
            motion);
    register(matrix, name, new Setup(rig, colour), GRAY16).through(PINNED, DEVICE);
  }

  private static Matrix.Entry register(
      Matrix matrix, String variant, Setup setup, PixelFormat format) {
    Job.Ours<HostImage> ours =
        (scope, cell) -> {
          DepthRegistration registration = setup.open(scope);
          HostImage depth =
              format.equals(GRAY16) ? frameOf(setup.rig) : inMetres(frameOf(setup.rig));
          return cell.way() == ASYNC
              ? Work.streaming(scope, depth, setup.blank(format), registration::registerAsync)
              : cell.way().writing(scope, depth, setup.blank(format), registration::register);
        };
    return matrix.add("depth.register", variant, Load.of(setup.size), setup.job(0.01, ours));
  }

  /** The labels are the depths themselves, which the two cameras measure a little differently. */
  private static void addLabels(Matrix matrix, Setup setup) {
    Job.Ours<HostImage> ours =
        (scope, cell) -> {
          DepthRegistration registration = setup.open(scope);
          Supplier<PixelImage> depth = cell.way().hold(scope, frameOf(KINECT));
          Supplier<PixelImage> registered = cell.way().hold(scope, setup.blank(GRAY16));
          return cell.way()
              .writing(
                  scope,
                  frameOf(KINECT),
                  setup.blank(GRAY16),
                  (labels, moved) ->
                      registration.registerWithLabels(
                          depth.get(), labels, 0, registered.get(), moved));
        };
    matrix
        .add("depth.registerWithLabels", "kinect2", Load.of(HD), setup.job(0.03, ours))
        .through(PINNED, DEVICE);
  }

  private static void addPoints(Matrix matrix, Setup setup) {
    Job.Ours<HostImage> points =
        (scope, cell) -> {
          DepthRegistration registration = setup.open(scope);
          HostImage registered = registration.register(frameOf(KINECT));
          return cell.way()
              .writing(
                  scope, registered, setup.blank(DepthRegistration.POINTS), registration::toPoints);
        };
    matrix
        .add("depth.toPoints", "kinect2", Load.of(HD), setup.job(0.01, points))
        .through(PINNED, DEVICE);

    Job.Ours<Check> cloud =
        (scope, cell) -> {
          DepthRegistration registration = setup.open(scope);
          HostImage registered = registration.register(frameOf(KINECT));
          short[] depths = registered.toShortArray();
          long valid = IntStream.range(0, depths.length).filter(i -> depths[i] != 0).count();
          Supplier<PixelImage> colour = cell.way().hold(scope, Scenes.street(HD));
          return cell.way()
              .reading(scope, registered, depth -> registration.pointCloud(depth, colour.get()))
              .map(found -> Check.ofCounts(found.size(), valid, "points"));
        };
    matrix
        .add("depth.pointCloud", "coloured", Load.of(HD), Job.checkingItself(cloud))
        .through(ARRAY, DEVICE);
  }

  private static void addColour(Matrix matrix, Setup setup) {
    FrameSize size = KINECT.depthSize().orElseThrow();
    Job<HostImage> job =
        new Job<>(
            (scope, cell) -> {
              DepthRegistration registration = setup.open(scope);
              Supplier<PixelImage> colour =
                  cell.way().hold(scope, RoomScene.photograph(setup.lens(), frameSize(HD)));
              HostImage blank = HostImage.allocate(size.width(), size.height(), PixelFormat.BGRA8);
              return cell.way()
                  .writing(
                      scope,
                      frameOf(KINECT),
                      blank,
                      (depth, to) -> registration.colorToDepth(depth, colour.get(), to));
            },
            (found, reference, precision) ->
                checkColours(found, RoomScene.photograph(KINECT.depthLens(), size, UNMOVED)));
    matrix.add("depth.colorToDepth", "kinect2", Load.of(HD), job).through(PINNED, DEVICE);
  }

  /** What the colour camera cannot see is transparent. */
  private static Check checkColours(HostImage found, HostImage expected) {
    byte[] ours = found.toByteArray();
    byte[] truth = expected.toByteArray();
    int pixels = found.width() * found.height();
    int[] seen = IntStream.range(0, pixels).filter(i -> ours[4 * i + 3] != 0).toArray();
    long close =
        IntStream.of(seen)
            .filter(i -> Math.abs((ours[4 * i] & 0xff) - (truth[3 * i] & 0xff)) <= 16)
            .count();
    return new Check(
        seen.length >= COVERED * pixels && close >= CLOSE * seen.length,
        "%s of %s pixels have the ray trace's blue".formatted(close, seen.length));
  }

  private static HostImage inMetres(HostImage millimetres) {
    float[] values = SampleValues.of(millimetres);
    for (int i = 0; i < values.length; i++) {
      values[i] /= 1000;
    }
    return HostImage.of(values, millimetres.width(), millimetres.height(), GRAY_FLOAT);
  }

  private static Lens lens(Size size, double focus) {
    return Lens.of(focus, focus, size.width() / 2.0, size.height() / 2.0, 0.02, 0, 0, 0);
  }

  private static FrameSize frameSize(Size size) {
    return new FrameSize(size.width(), size.height());
  }
}
