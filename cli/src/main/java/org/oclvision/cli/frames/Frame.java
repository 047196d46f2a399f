package org.oclvision.cli.frames;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.oclvision.PixelImage;
import org.oclvision.cli.video.VideoFrame;

/** An image, which is frame 0 of its file, or a frame of a video. Its samples have 8 bits. */
public record Frame(Path file, PixelImage image, @Nullable VideoFrame video) {
  public boolean isVideo() {
    return video != null;
  }

  public long index() {
    return video == null ? 0 : video.index();
  }

  /** The file's name, with the frame's number for a video. */
  public String label() {
    return isVideo() ? file + ", frame " + index() : file.toString();
  }
}
