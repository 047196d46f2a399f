package org.oclvision.internal;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.oclvision.PixelImage;

/** The images that a frame uses, where they are known. Frames that conflict run in turn. */
public record Footprint(@Nullable PixelImage read, @Nullable PixelImage written) {
  public static final Footprint UNKNOWN = new Footprint(null, null);

  public static Footprint reading(PixelImage image) {
    return new Footprint(Objects.requireNonNull(image, "image"), null);
  }

  /** Of a frame that reads one image and writes another, or the same. */
  public static Footprint of(PixelImage source, PixelImage destination) {
    return new Footprint(
        Objects.requireNonNull(source, "source"),
        Objects.requireNonNull(destination, "destination"));
  }

  boolean conflictsWith(Footprint other) {
    return overlap(written, other.written)
        || overlap(written, other.read)
        || overlap(read, other.written);
  }

  private static boolean overlap(@Nullable PixelImage one, @Nullable PixelImage other) {
    return one != null && other != null && Internals.pixels(one).overlaps(Internals.pixels(other));
  }
}
