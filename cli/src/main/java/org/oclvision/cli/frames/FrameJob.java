package org.oclvision.cli.frames;

import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;

/**
 * What a command does with each frame. Several frames are analysed and drawn at once, on other
 * threads. A frame's pixels are valid until it has been reported.
 *
 * @param <F> what each device needs, such as a detector
 * @param <R> what is found in a frame
 */
public interface FrameJob<F, R> {
  R analyze(Accelerator accelerator, F feature, Frame frame);

  /** An 8-bit BGR picture. */
  HostImage draw(Frame frame, R found);

  /** Whether {@link #report} needs a picture. */
  default boolean wantsPictures() {
    return false;
  }

  /** Called in the frames' order, on the command's thread. */
  void report(Frame frame, R found, @Nullable HostImage picture);

  /** Called after the last report, even if Ctrl-C made it the last. */
  default void finish() {}
}
