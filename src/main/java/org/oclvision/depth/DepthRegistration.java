package org.oclvision.depth;

import static org.oclvision.depth.ImageChecks.requireDepth;
import static org.oclvision.depth.ImageChecks.requireLabels;
import static org.oclvision.depth.ImageChecks.requireShape;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.ChannelOrder;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PinnedImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.SampleType;
import org.oclvision.internal.Call;
import org.oclvision.internal.Footprint;
import org.oclvision.internal.FrameQueue;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Pixels;
import org.oclvision.internal.Session;

/**
 * Shows depth frames as the colour camera sees them. Thread-safe.
 *
 * <p>Depth is {@link PixelFormat#GRAY16} in the options' unit, or {@link PixelFormat#GRAY_FLOAT} in
 * metres. Zero means no depth, as do negative, infinite and NaN floats. The result has the same
 * format, and holds z in the colour camera's frame, or zero. On one device, the same frame always
 * gives the same bytes.
 */
public final class DepthRegistration implements AutoCloseable {
  /** Three floats a pixel: x, y and z. */
  public static final PixelFormat POINTS = new PixelFormat(ChannelOrder.RGB, SampleType.FLOAT32);

  private static final String CLOUD = "making a point cloud";

  private final Session session;
  private final Calibration calibration;
  private final RegistrationOptions options;
  private final FrameSize outputSize;
  private final Lens outputLens;
  private final DepthPrograms programs;
  private volatile @Nullable Rig latestRig;

  private DepthRegistration(Session session, Calibration calibration, RegistrationOptions options) {
    this.session = session;
    this.calibration = Objects.requireNonNull(calibration, "calibration");
    this.options = Objects.requireNonNull(options, "options");
    FrameSize colorSize = calibration.colorSize();
    outputSize = options.outputSize().orElse(colorSize);
    Lens scaled =
        calibration
            .colorLens()
            .scaled(
                (double) outputSize.width() / colorSize.width(),
                (double) outputSize.height() / colorSize.height());
    outputLens = options.geometry() == ColorGeometry.RAW ? scaled : scaled.withoutDistortion();
    programs = new DepthPrograms(session, outputSize);
  }

  /** Registers into the raw colour frame, at its own size. */
  public static DepthRegistration create(Accelerator accelerator, Calibration calibration) {
    return create(accelerator, calibration, RegistrationOptions.builder().build());
  }

  public static DepthRegistration create(
      Accelerator accelerator, Calibration calibration, RegistrationOptions options) {
    return new DepthRegistration(Internals.session(accelerator), calibration, options);
  }

  public FrameSize outputSize() {
    return outputSize;
  }

  /** The intrinsics of the registered image. */
  public Lens outputLens() {
    return outputLens;
  }

  /** Registers a frame into a new image. */
  public HostImage register(PixelImage depth) {
    HostImage registered =
        HostImage.allocate(outputSize.width(), outputSize.height(), depth.format());
    register(depth, registered);
    return registered;
  }

  /** Registers a frame into an image of {@link #outputSize} and the frame's format. */
  public void register(PixelImage depth, PixelImage registered) {
    Rig rig = rigFor(depth);
    requireShape(registered, outputSize, depth.format(), "the registered depth");
    int width = registered.width();
    int early = earlyRows(registered);
    int late = registered.height() - early;
    session.run(
        DepthPrograms.NAME,
        call ->
            programs
                .forFrame(call, depth)
                .align(
                    call.job(),
                    rig.values(),
                    rig.columns(),
                    rig.rows(),
                    call.readApartFrom(depth, registered),
                    call.write(registered.region(0, 0, width, early)),
                    late == 0 ? null : call.write(registered.region(0, early, width, late))));
  }

  /** Registers in the background, as {@link Accelerator#submit} describes, into a new image. */
  public CompletableFuture<HostImage> registerAsync(PixelImage depth) {
    return session.frames().submit(Footprint.reading(depth), () -> register(depth));
  }

  /** Registers in the background, and gives the destination. */
  public <D extends PixelImage> CompletableFuture<D> registerAsync(PixelImage depth, D registered) {
    return session.frames().write(depth, registered, () -> register(depth, registered));
  }

  /**
   * The rows that go home while the rest is still being made; all, where that would not pay, as in
   * a stream.
   */
  private int earlyRows(PixelImage registered) {
    long pixels = (long) registered.width() * registered.height();
    boolean overlaps =
        registered instanceof PinnedImage
            && !FrameQueue.isWorker()
            && pixels >= session.tuning().value("depth.OVERLAP_PIXELS");
    return overlaps ? (registered.height() + 4) / 5 : registered.height();
  }

  /**
   * Registers a frame together with a label for each of its pixels. Labels are never blended: a
   * pixel with depth gets the label of the closest depth pixel on the surface that it shows.
   *
   * @param labels 8 or 16 bits, one channel, of the depth frame's size
   * @param none the label of the pixels that get no depth
   */
  public void registerWithLabels(
      PixelImage depth,
      PixelImage labels,
      int none,
      PixelImage registered,
      PixelImage registeredLabels) {
    Rig rig = rigFor(depth);
    requireLabels(labels.format(), none);
    requireShape(labels, FrameSize.of(depth), labels.format(), "the label image");
    requireShape(registered, outputSize, depth.format(), "the registered depth");
    requireShape(registeredLabels, outputSize, labels.format(), "the registered label image");
    if (Internals.pixels(registered).overlaps(Internals.pixels(registeredLabels))) {
      throw new IllegalArgumentException("the registered depth and labels share memory");
    }
    session.run(
        DepthPrograms.NAME,
        call ->
            programs
                .forFrame(call, depth)
                .alignWithLabels(
                    call.job(),
                    rig.values(),
                    rig.columns(),
                    rig.rows(),
                    call.readApartFrom(depth, registered),
                    call.write(registered),
                    call.readApartFrom(labels, registeredLabels),
                    none,
                    call.write(registeredLabels)));
  }

  /** {@link #colorToDepth(PixelImage, PixelImage, PixelImage)} into a new BGRA image. */
  public HostImage colorToDepth(PixelImage depth, PixelImage color) {
    HostImage painted = HostImage.allocate(depth.width(), depth.height(), PixelFormat.BGRA8);
    colorToDepth(depth, color, painted);
    return painted;
  }

  /**
   * Gives each depth pixel its colour. One that has no depth, or that the colour camera cannot see
   * because it is out of view or behind something, becomes transparent black.
   *
   * @param color 8 bits a channel, in the options' geometry, of the colour camera's or the output's
   *     size
   * @param painted four 8-bit channels with alpha, of the depth frame's size
   */
  public void colorToDepth(PixelImage depth, PixelImage color, PixelImage painted) {
    Rig rig = rigFor(depth);
    requireColor(color);
    ChannelOrder from = color.format().order();
    ChannelOrder to = painted.format().order();
    PixelFormat withAlpha =
        to.count() == 4 && to.alpha() >= 0
            ? new PixelFormat(to, SampleType.UINT8)
            : PixelFormat.BGRA8;
    requireShape(painted, FrameSize.of(depth), withAlpha, "the painted image");
    int[] channels = {
      from.red(),
      from.green(),
      from.blue(),
      from.count(),
      to.red(),
      to.green(),
      to.blue(),
      to.alpha()
    };
    int depthBytes = depth.format().bytesPerPixel();
    session.run(
        "mapping colour to depth",
        call ->
            programs
                .forFrame(call, depth)
                .paint(
                    call.job(),
                    rig.values(),
                    rig.columns(),
                    rig.rows(),
                    call.readApartFrom(depth, painted),
                    call.temporary(outputSize.width(), outputSize.height(), depthBytes),
                    call.readApartFrom(color, painted),
                    call.write(painted),
                    channels));
  }

  /**
   * Turns each pixel of a registered image into metres in the colour camera's frame: x to the
   * right, y down and z ahead. A pixel without depth becomes NaN.
   *
   * @param points of {@link #outputSize} and the format {@link #POINTS}
   */
  public void toPoints(PixelImage registered, PixelImage points) {
    requireDepth(registered);
    requireShape(registered, outputSize, registered.format(), "the registered depth");
    requireShape(points, outputSize, POINTS, "the image of points");
    // Only the output's side of the rig matters here, so any depth size serves.
    Rig latest = latestRig;
    Rig rig = rigFor(latest == null ? outputSize : latest.depthSize(), registered);
    session.run(
        "making points",
        call ->
            programs
                .forFrame(call, registered)
                .lift(
                    call.job(),
                    rig.values(),
                    call.readApartFrom(registered, points),
                    call.write(points)));
  }

  /** One point for each pixel of a registered image that has depth, without colours. */
  public PointCloud pointCloud(PixelImage registered) {
    return session.call(CLOUD, call -> PointPacking.pack(pointsOf(call, registered), null));
  }

  /**
   * One coloured point for each pixel of a registered image that has depth.
   *
   * @param color as for {@link #colorToDepth(PixelImage, PixelImage, PixelImage)}
   */
  public PointCloud pointCloud(PixelImage registered, PixelImage color) {
    requireColor(color);
    return session.call(
        CLOUD,
        call -> {
          HostImage dense = scratch(call, FrameSize.of(color), color.format());
          color.copyTo(dense);
          return PointPacking.pack(pointsOf(call, registered), dense);
        });
  }

  /** Waits for calls in flight, then releases the z-buffers. Repeatable. */
  @Override
  public void close() {
    session.frames().drain();
    programs.close();
  }

  private HostImage pointsOf(Call call, PixelImage registered) {
    HostImage points = scratch(call, outputSize, POINTS);
    toPoints(registered, points);
    return points;
  }

  /** Until the call ends. Tens of megabytes of fresh heap would cost more than filling them. */
  private static HostImage scratch(Call call, FrameSize size, PixelFormat format) {
    int bytes = Pixels.denseSize(size.width(), size.height(), format.bytesPerPixel());
    return HostImage.of(call.pinnedBuffer(bytes), size.width(), size.height(), format);
  }

  private Rig rigFor(PixelImage depth) {
    requireDepth(depth);
    FrameSize size = FrameSize.of(depth);
    calibration.depthCamera().requireFits(size, "the depth frame");
    return rigFor(size, depth);
  }

  private Rig rigFor(FrameSize depthSize, PixelImage anyDepth) {
    SampleType type = anyDepth.format().sampleType();
    Rig rig = latestRig;
    if (rig == null || !rig.isFor(depthSize, type)) {
      rig = new Rig(calibration, options, outputLens, outputSize, depthSize, type);
      latestRig = rig;
    }
    return rig;
  }

  private void requireColor(PixelImage color) {
    if (color.format().sampleType() != SampleType.UINT8) {
      throw new IllegalArgumentException(
          "colour must have 8 bits a channel, not " + color.format());
    }
    FrameSize size = FrameSize.of(color);
    if (!size.equals(outputSize)) {
      calibration.colorCamera().requireFits(size, "the colour frame");
    }
  }
}
