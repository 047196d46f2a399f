package org.oclvision.hog;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.internal.Call;
import org.oclvision.internal.Footprint;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Pixels;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.Region;

/**
 * Computes HOG descriptors, such as those that train a detector, like OpenCV's {@code compute}. It
 * takes the same images as a {@link HogDetector}. Thread-safe.
 */
public final class HogExtractor implements AutoCloseable {
  private static final int MAX_VALUES = Pixels.MAX_BYTES / Float.BYTES;

  private final Session session;
  private final HogGeometry geometry;
  private final HogEngine engine;

  private HogExtractor(Session session, HogGeometry geometry) {
    this.session = session;
    this.geometry = geometry;
    this.engine = new HogEngine(session, geometry, PlanTable.Use.DESCRIBED, null);
  }

  /** The geometry of a model is {@link HogModel#geometry()}. */
  public static HogExtractor create(Accelerator accelerator, HogGeometry geometry) {
    Objects.requireNonNull(geometry, "geometry");
    return new HogExtractor(Internals.session(accelerator), geometry);
  }

  public HogGeometry geometry() {
    return geometry;
  }

  /** The descriptor of an image that is exactly one window. */
  public float[] describe(PixelImage window) {
    if (window.width() != geometry.window().width()
        || window.height() != geometry.window().height()) {
      throw new IllegalArgumentException(
          "an image of %sx%s is not one window of %s; resize it, or say which windows to describe"
              .formatted(window.width(), window.height(), geometry.window()));
    }
    return describe(window, Windows.all()).values();
  }

  /** The descriptors of many windows, up to 500 million values in all. */
  public Descriptors describe(PixelImage image, Windows windows) {
    Objects.requireNonNull(image, "image");
    Objects.requireNonNull(windows, "windows");
    return session.call("computing HOG descriptors", call -> describe(call, image, windows));
  }

  /** Works in the background, as {@link Accelerator#submit} describes. */
  public CompletableFuture<Descriptors> describeAsync(PixelImage image, Windows windows) {
    return session.frames().submit(Footprint.reading(image), () -> describe(image, windows));
  }

  private Descriptors describe(Call call, PixelImage image, Windows windows) {
    HogEngine.Plan plan = engine.plan(call, image, windows, 1, 1);
    int count = plan.layout().count();
    int length = geometry.descriptorLength();
    if ((long) count * length > MAX_VALUES) {
      throw new IllegalArgumentException(
          "%s descriptors of %s values are past the limit of %s values; ask for fewer at a time"
              .formatted(count, length, MAX_VALUES));
    }
    float[] values = new float[count * length];
    Region pixels = call.read(image);
    if (count > 0) {
      Region rows = call.write(HostImage.of(values, length, count, PixelFormat.GRAY_FLOAT));
      engine
          .kernels(call, image)
          .describe(
              call.job(), call.use(plan.resource()), pixels, HogEngine.channelsOf(image), rows);
    }
    return new Descriptors(plan.layout(), length, values);
  }

  /** Waits for calls in flight, and releases the device memory. Repeatable. */
  @Override
  public void close() {
    session.frames().drain();
    engine.close();
  }
}
