package org.oclvision.internal;

import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.DeviceData;
import org.oclvision.DeviceImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;

/**
 * Lets the feature packages see behind the root package's classes without making that public. Each
 * class registers its accessor as it loads, which is before it has an instance to ask about.
 */
public final class Internals {
  private static volatile @Nullable Function<Accelerator, Session> sessions;
  private static volatile @Nullable Function<PixelImage, Pixels> pixels;

  private static volatile @Nullable BiFunction<DevicePixels, PixelFormat, DeviceImage> images;

  private Internals() {}

  public static void exposeDeviceImages(
      BiFunction<DevicePixels, PixelFormat, DeviceImage> factory) {
    images = factory;
  }

  /** An image that closes these pixels when it is closed. */
  public static DeviceImage deviceImage(DevicePixels owned, PixelFormat format) {
    return Objects.requireNonNull(images).apply(owned, format);
  }

  public static void exposeSessions(Function<Accelerator, Session> accessor) {
    sessions = accessor;
  }

  public static void exposePixels(Function<PixelImage, Pixels> accessor) {
    pixels = accessor;
  }

  public static Session session(Accelerator accelerator) {
    Objects.requireNonNull(accelerator, "accelerator");
    return Objects.requireNonNull(sessions).apply(accelerator);
  }

  public static Pixels pixels(PixelImage image) {
    Objects.requireNonNull(image, "image");
    return Objects.requireNonNull(pixels).apply(image);
  }

  /**
   * Returns a new image, buffer or tensor once {@code writer} has filled it, and closes it if that
   * fails.
   */
  public static <T extends DeviceData> T fill(T data, Consumer<T> writer) {
    try {
      writer.accept(data);
      return data;
    } catch (RuntimeException | Error e) {
      data.close();
      throw e;
    }
  }
}
