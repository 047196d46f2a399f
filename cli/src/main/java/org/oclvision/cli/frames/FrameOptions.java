package org.oclvision.cli.frames;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.oclvision.cli.support.UsageException;
import org.oclvision.cli.video.Camera;
import picocli.CommandLine.Option;

/** The options for cameras, ranges and drawings. Those with an underscore are OpenPose's. */
public final class FrameOptions {
  @Option(
      names = "--camera",
      paramLabel = "N|NAME",
      description = "Reads this camera, until Ctrl-C or --frame-last.")
  String camera = "";

  @Option(
      names = {"--camera-resolution", "--camera_resolution"},
      paramLabel = "WxH",
      description = "The size to ask the camera for.")
  String cameraSize = "";

  @Option(
      names = "--camera-driver",
      paramLabel = "NAME",
      description = "FFmpeg's input device. Default: ${DEFAULT-VALUE}.")
  String cameraDriver = Camera.systemDriver();

  @Option(
      names = "--camera-option",
      paramLabel = "KEY=VALUE",
      description = "One of that driver's options, such as framerate=30. May be repeated.")
  Map<String, String> cameraOptions = new LinkedHashMap<>();

  @Option(
      names = {"--frame-first", "--frame_first"},
      paramLabel = "N",
      description = "The first frame or image to take, counted from 0.")
  long first;

  @Option(
      names = {"--frame-step", "--frame_step"},
      paramLabel = "N",
      description = "Takes every Nth from there.")
  long step = 1;

  @Option(
      names = {"--frame-last", "--frame_last"},
      paramLabel = "N",
      description = "The last to take. Default: -1, for the end.")
  long last = -1;

  @Option(
      names = "--draw",
      paramLabel = "DIR",
      description = "Saves each image and video with the results drawn on it.")
  @Nullable Path drawFolder;

  @Option(names = "--draw-frames", description = "Makes --draw save a video as a JPEG per frame.")
  boolean drawFrames;

  @Option(
      names = {"--write-video", "--write_video"},
      paramLabel = "FILE",
      description = "Saves the one video or camera with its results, as .mp4, .mov or .mkv.")
  String videoFile = "";

  /** Refuses values that are wrong whatever the inputs are. */
  public void check(boolean namesFiles) {
    if (first < 0 || step < 1 || (last != -1 && last < first)) {
      throw new UsageException(
          "there are no frames from %s to %s in steps of %s".formatted(first, last, step));
    }
    if (!namesFiles && camera().isEmpty()) {
      throw new UsageException("name an INPUT, or give --camera N");
    }
    if (drawFrames && drawFolder == null) {
      throw new UsageException("--draw-frames needs --draw DIR");
    }
  }

  public boolean wantsPictures() {
    return drawFolder != null || !videoFile.isEmpty();
  }

  /** OpenPose's -1 stands for none, as does its size of -1x-1. */
  public Optional<Camera> camera() {
    if (camera.isEmpty() || camera.equals("-1")) {
      return Optional.empty();
    }
    Map<String, String> options = new LinkedHashMap<>(cameraOptions);
    if (!cameraSize.isEmpty() && !cameraSize.equals("-1x-1")) {
      options.put("video_size", cameraSize);
    }
    return Optional.of(new Camera(cameraDriver, camera, options));
  }

  FrameRange range() {
    return new FrameRange(first, step, last == -1 ? Long.MAX_VALUE : last);
  }
}
