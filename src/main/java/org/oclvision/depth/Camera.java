package org.oclvision.depth;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.oclvision.Lens;

/**
 * One camera of a pair.
 *
 * @param size null where the file does not say
 * @param file null for a camera that was given in code
 * @param usualSize of the cameras that the file's format was made for, if they have one
 */
record Camera(
    Lens lens, @Nullable FrameSize size, @Nullable Path file, @Nullable FrameSize usualSize) {
  /** No real camera's principal point is further from the middle, as a fraction of the frame. */
  private static final double MAX_DECENTERING = 0.2;

  Camera {
    Objects.requireNonNull(lens, "lens");
  }

  Camera(Lens lens, @Nullable FrameSize size, @Nullable Path file) {
    this(lens, size, file, null);
  }

  /** Refuses a size other than the calibrated one or, where that is unknown, an implausible one. */
  void requireFits(FrameSize frame, String what) {
    Optional<String> conflict = conflictWith(frame);
    if (conflict.isPresent()) {
      throw new IllegalArgumentException(
          "%s is %s, but %s %s"
              .formatted(what, frame, file == null ? "the calibration" : file, conflict.get()));
    }
  }

  /** Why frames of this size cannot be this camera's, as in "is for 640x480". */
  Optional<String> conflictWith(FrameSize frame) {
    if (size != null) {
      return size.equals(frame) ? Optional.empty() : Optional.of("is for " + size);
    }
    boolean suitsUsualSize =
        usualSize != null && decentering(usualSize) < Math.min(decentering(frame), MAX_DECENTERING);
    if (!suitsUsualSize && decentering(frame) <= MAX_DECENTERING) {
      return Optional.empty();
    }
    return Optional.of(
        String.format(
            Locale.ROOT,
            "is for %s, as its principal point is (%.0f, %.0f)",
            suitsUsualSize ? usualSize : "another size",
            lens.cx(),
            lens.cy()));
  }

  Camera withSize(FrameSize known) {
    return new Camera(lens, known, file);
  }

  Camera usuallyOf(FrameSize usual) {
    return new Camera(lens, size, file, usual);
  }

  private double decentering(FrameSize frame) {
    return Math.max(
        Math.abs((lens.cx() + 0.5) / frame.width() - 0.5),
        Math.abs((lens.cy() + 0.5) / frame.height() - 0.5));
  }
}
