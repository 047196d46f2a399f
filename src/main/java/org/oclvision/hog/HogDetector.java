package org.oclvision.hog;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.PixelImage;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.internal.Call;
import org.oclvision.internal.Footprint;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.HogKernels;
import org.oclvision.internal.bindings.Region;

/**
 * Finds objects with a linear SVM over HOG windows, with the results of OpenCV's CPU path.
 *
 * <p>Images are 8-bit, grey or colour, on the host or the device; alpha is ignored. An image too
 * small for a window gives no result. The first grey and the first colour image each build a
 * program, or load it from the cache. Thread-safe.
 */
public final class HogDetector implements AutoCloseable {
  private final Session session;
  private final HogModel model;
  private final HogEngine engine;
  private final @Nullable ScoringDevice scoringDevice;

  /** The last call's count, from which the next call sizes its list. */
  private volatile int expectedHits;

  private HogDetector(Session session, @Nullable Session scoring, HogModel model) {
    this.session = session;
    this.model = Objects.requireNonNull(model, "model");
    this.engine =
        scoring == null
            ? new HogEngine(session, model.geometry(), PlanTable.Use.SCORED, model)
            : new HogEngine(session, model.geometry(), PlanTable.Use.SENT, null);
    this.scoringDevice = scoring == null ? null : new ScoringDevice(scoring, model);
  }

  public static HogDetector create(Accelerator accelerator, HogModel model) {
    return new HogDetector(Internals.session(accelerator), null, model);
  }

  /**
   * A detector that makes blocks on one accelerator, and sends them to another to be scored. The
   * scoring kernel is a pipeline of one work-item: right on any device, but meant for an FPGA.
   *
   * @throws IllegalArgumentException if a window has more than 512 blocks or 16,384 weights
   */
  public static HogDetector create(Accelerator features, Accelerator scoring, HogModel model) {
    return new HogDetector(Internals.session(features), Internals.session(scoring), model);
  }

  public HogModel model() {
    return model;
  }

  /** Searches at every scale, with {@link HogSearch#defaults()}. */
  public List<Detection> detect(PixelImage image) {
    return detect(image, HogSearch.defaults());
  }

  /** Searches an image pyramid and groups the hits, like OpenCV's {@code detectMultiScale}. */
  public List<Detection> detect(PixelImage image, HogSearch search) {
    int levels = search.levels().orElse(model.levels());
    Extent window = model.geometry().window();
    List<Hit> hits =
        find(image, search.windows(), search.scale(), levels, search.threshold()).asHits(window);
    return search.grouping().apply(hits, search.threshold(), window, image.width(), image.height());
  }

  /** With {@link HogSearch#defaults()}. */
  public CompletableFuture<List<Detection>> detectAsync(PixelImage image) {
    return detectAsync(image, HogSearch.defaults());
  }

  /** Detects in the background, as {@link Accelerator#submit} describes. */
  public CompletableFuture<List<Detection>> detectAsync(PixelImage image, HogSearch search) {
    return session.frames().submit(Footprint.reading(image), () -> detect(image, search));
  }

  /**
   * Scores windows at the image's own scale, like OpenCV's {@code detect}, and returns those that
   * reach the threshold in the windows' order. Negative infinity returns them all.
   */
  public List<ScoredWindow> score(PixelImage image, Windows windows, double threshold) {
    return find(image, windows, 1, 1, HogSearch.checkedThreshold(threshold));
  }

  /** Waits for calls in flight, and releases the device memory. Repeatable. */
  @Override
  public void close() {
    session.frames().drain();
    engine.close();
    if (scoringDevice != null) {
      scoringDevice.close();
    }
  }

  private FoundWindows find(
      PixelImage image, Windows windows, double scale, int levels, double least) {
    Objects.requireNonNull(image, "image");
    Objects.requireNonNull(windows, "windows");
    float threshold = (float) least < least ? Math.nextUp((float) least) : (float) least;
    return session.call(
        "HOG detection",
        call -> {
          HogEngine.Plan plan = engine.plan(call, image, windows, scale, levels);
          return new FoundWindows(plan.layout(), hitsOf(call, image, plan, threshold));
        });
  }

  private long[] hitsOf(Call call, PixelImage image, HogEngine.Plan plan, float threshold) {
    int windows = plan.layout().count();
    Region pixels = call.read(image);
    if (windows == 0) {
      return new long[0];
    }
    HogKernels kernels = engine.kernels(call, image);
    int[] channels = HogEngine.channelsOf(image);
    int expected = threshold == Float.NEGATIVE_INFINITY ? windows : Math.min(windows, expectedHits);
    while (true) {
      HitList hits = new HitList(expected);
      if (scoringDevice == null) {
        Region list = call.write(hits.image());
        kernels.detect(call.job(), call.use(plan.resource()), pixels, channels, threshold, list);
      } else {
        scoringDevice.score(new BlockFeed(call, kernels, plan, image, pixels), threshold, hits);
      }
      call.await();
      expected = hits.count();
      if (hits.isComplete()) {
        expectedHits = expected;
        return hits.entries();
      }
    }
  }
}
