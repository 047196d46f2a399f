package org.oclvision;

import java.util.Objects;
import org.oclvision.internal.HostPixels;

/**
 * A host image that its accelerator transfers without a staging copy. Allocation is slow, so keep
 * it and fill or read it in place through {@link #buffer()}.
 */
public final class PinnedImage extends HostImage implements AutoCloseable {
  PinnedImage(HostPixels pixels, PixelFormat format) {
    super(pixels, format);
  }

  /**
   * Ends the use of this image and its regions. Repeatable. Buffers that were handed out stay
   * valid, and the memory is released when they are unreachable.
   */
  @Override
  public void close() {
    Objects.requireNonNull(pixels().pinned()).memory().close();
  }
}
