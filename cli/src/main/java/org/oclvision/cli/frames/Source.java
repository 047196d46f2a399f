package org.oclvision.cli.frames;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.support.Inputs;
import org.oclvision.cli.video.Camera;
import org.oclvision.cli.video.VideoDecoder;

/** An image, a video file or a camera. */
record Source(Path file, @Nullable Camera camera) {
  boolean isLive() {
    return camera != null;
  }

  boolean isVideo() {
    return isLive() || Inputs.isVideo(file);
  }

  VideoDecoder openVideo() {
    return camera == null ? VideoDecoder.open(file) : VideoDecoder.open(camera);
  }
}
