package org.oclvision.warp;

import java.util.concurrent.CompletableFuture;
import org.oclvision.Accelerator;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.SampleType;
import org.oclvision.Schedule;
import org.oclvision.YuvImage;
import org.oclvision.internal.Footprint;
import org.oclvision.internal.Internals;
import org.oclvision.internal.ResourceCache;
import org.oclvision.internal.Session;

/**
 * Applies warps to images of any format, on the host or the device. Channels are filtered alike and
 * apart, alpha too. From device image to device image a call does not wait, so chains stay fast.
 *
 * <p>The first use of each pixel format, filter and kind of warp builds a program, or loads it from
 * the cache. Thread-safe.
 */
public final class Warper implements AutoCloseable {
  private static final int KEPT_PROGRAMS = 64;

  private final Accelerator accelerator;
  private final Session session;
  private final ResourceCache<ProgramKey, WarpProgram> programs =
      new ResourceCache<>("warper", KEPT_PROGRAMS);

  private Warper(Accelerator accelerator) {
    this.accelerator = accelerator;
    this.session = Internals.session(accelerator);
  }

  public static Warper create(Accelerator accelerator) {
    return new Warper(accelerator);
  }

  /**
   * Writes into an image of the source's format, which may be the source or overlap it. Unless the
   * warp has a size of its own, the destination's is the canvas.
   */
  public void apply(Warp warp, PixelImage source, PixelImage destination) {
    Mapping mapping = warp.mapping(source, destination);
    PixelFormat format = source.format();
    Interpolation filter = filterFor(warp.interpolation(), mapping, format);
    boolean axisByAxis = session.tuning().schedule() == Schedule.CPU && warp.isPlainResize();
    var key =
        new ProgramKey(
            format.channels(), format.sampleType().bytes(), filter, mapping.kind(), axisByAxis);
    session.run(
        "warping",
        call ->
            programs
                .get(call, key, () -> new WarpProgram(session, call, key))
                .run(call, warp, mapping, source, destination));
  }

  /** Returns a new image on the Java heap. */
  public HostImage apply(Warp warp, HostImage source) {
    return applyToHeap(warp, source);
  }

  /** Returns a new BGR image on the Java heap. */
  public HostImage apply(Warp warp, YuvImage source) {
    return applyToHeap(warp, source);
  }

  private HostImage applyToHeap(Warp warp, PixelImage source) {
    HostImage result =
        HostImage.allocate(warp.resultWidth(source), warp.resultHeight(source), source.format());
    apply(requireOpaque(warp), source, result);
    return result;
  }

  /** Returns a new image on the device, for the caller to close. */
  public DeviceImage apply(Warp warp, DeviceImage source) {
    return Internals.fill(
        accelerator.allocate(warp.resultWidth(source), warp.resultHeight(source), source.format()),
        result -> apply(requireOpaque(warp), source, result));
  }

  /**
   * Warps in the background, as {@link Accelerator#submit} describes, and gives the destination.
   */
  public <D extends PixelImage> CompletableFuture<D> applyAsync(
      Warp warp, PixelImage source, D destination) {
    return session.frames().write(source, destination, () -> apply(warp, source, destination));
  }

  /** Warps in the background into a new image on the Java heap. */
  public CompletableFuture<HostImage> applyAsync(Warp warp, PixelImage source) {
    return session.frames().submit(Footprint.reading(source), () -> applyToHeap(warp, source));
  }

  /** Short for applying {@link Warp#rotate}. */
  public void rotate(
      PixelImage source, double degrees, Interpolation interpolation, PixelImage destination) {
    apply(Warp.rotate(degrees).interpolation(interpolation), source, destination);
  }

  /** Waits for calls in flight, and releases the kernels. Repeatable. */
  @Override
  public void close() {
    session.frames().drain();
    programs.close();
  }

  /** Floats that only move are copied: even a tap of weight zero spreads NaN and infinity. */
  private static Interpolation filterFor(Interpolation asked, Mapping mapping, PixelFormat format) {
    boolean onlyMoves = asked != Interpolation.AREA && mapping.landsOnPixels();
    return onlyMoves && format.sampleType() == SampleType.FLOAT32 ? Interpolation.NEAREST : asked;
  }

  private static Warp requireOpaque(Warp warp) {
    if (warp.border() == Border.TRANSPARENT) {
      throw new IllegalArgumentException("a transparent border needs a destination to draw on");
    }
    return warp;
  }
}
