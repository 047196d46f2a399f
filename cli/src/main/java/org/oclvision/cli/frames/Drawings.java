package org.oclvision.cli.frames;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.oclvision.HostImage;
import org.oclvision.cli.support.Inputs;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.UsageException;
import org.oclvision.cli.video.Camera;
import org.oclvision.cli.video.Clip;
import org.oclvision.cli.video.VideoEncoder;
import org.oclvision.cli.video.VideoFrame;
import org.oclvision.opencv.ImageFiles;

/** Names and writes the pictures and videos that the options ask for, one source after another. */
final class Drawings {
  private final Terminal terminal;
  private final OutputFiles names;
  private final @Nullable Path folder;
  private final boolean asFrames;
  private final @Nullable Path videoFile;
  private final List<VideoEncoder> videos = new ArrayList<>();
  private @Nullable Path frameFolder;

  /** Checks the names and makes the folder, before any work is spent. */
  Drawings(Terminal terminal, FrameOptions options, List<Source> sources, OutputFiles names) {
    this.terminal = terminal;
    this.names = names;
    folder = options.drawFolder;
    asFrames = options.drawFrames;
    videoFile = options.videoFile.isEmpty() ? null : Path.of(options.videoFile);
    if (videoFile != null && (sources.size() != 1 || !sources.get(0).isVideo())) {
      throw new UsageException("--write-video is for one video or camera; --draw takes any inputs");
    }
    if (folder != null) {
      OutputFiles.createFolder(folder);
    }
    if (videoFile != null) {
      VideoEncoder.requireWritable(names.claim(videoFile));
    }
  }

  void add(Frame frame, HostImage picture) {
    VideoFrame video = frame.video();
    if (video == null) {
      addImage(frame.file(), picture);
      return;
    }
    if (videos.isEmpty() && frameFolder == null) {
      startVideo(frame.file(), video.clip());
    }
    videos.forEach(encoder -> encoder.write(picture, video.showing()));
    if (frameFolder != null) {
      String number = String.format(Locale.ROOT, "%06d", frame.index());
      ImageFiles.write(names.claimIn(frameFolder, number, ".jpg"), picture);
    }
  }

  /** Finishes the source's videos with the frames that they have. */
  void endSource(Path input) {
    videos.forEach(encoder -> terminal.attempt(input, encoder::close));
    videos.clear();
    frameFolder = null;
  }

  /** A JPEG's drawing is a JPEG, and any other is a PNG. */
  private void addImage(Path input, HostImage picture) {
    if (folder != null) {
      String extension = Inputs.extension(input).matches("jpe?g") ? Inputs.extension(input) : "png";
      ImageFiles.write(claim(input, folder, "." + extension), picture);
    }
  }

  private void startVideo(Path input, Clip clip) {
    if (videoFile != null) {
      videos.add(VideoEncoder.create(videoFile, clip));
    }
    if (folder != null && asFrames) {
      frameFolder = OutputFiles.createFolder(claim(input, folder, "-frames"));
    } else if (folder != null) {
      videos.add(VideoEncoder.create(claim(input, folder, ".mp4"), clip));
    }
  }

  private Path claim(Path input, Path folder, String ending) {
    Path wanted = folder.resolve(Inputs.stem(input) + ending);
    Path given =
        input.equals(Camera.LABEL)
            ? names.claimNewIn(folder, Inputs.stem(input), ending)
            : names.claimIn(folder, Inputs.stem(input), ending);
    if (!given.equals(wanted)) {
      terminal.note(input + " is drawn as " + given + ", because " + wanted + " is taken");
    }
    return given;
  }
}
