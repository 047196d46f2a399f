package org.oclvision.cli.support;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import me.tongfei.progressbar.ProgressBar;
import org.jspecify.annotations.Nullable;
import org.oclvision.HostImage;
import org.oclvision.opencv.ImageFiles;

/** Feeds a command the 8-bit frames of images, folders and videos, and files its drawings. */
public final class Frames {
  /** An image is frame 0 of its file. */
  public record Frame(Path file, long index, HostImage image, @Nullable Path drawing) {
    /** The file's name, with the frame's number for a video. */
    public String label() {
      return Inputs.isVideo(file) ? file + ", frame " + index : file.toString();
    }
  }

  /** Which frames of each video to take, and which of the run's images. The ends are included. */
  public record Range(long first, long step, long last) {
    static final Range ALL = new Range(0, 1, Long.MAX_VALUE);

    boolean takes(long index) {
      return index >= first && index <= last && (index - first) % step == 0;
    }
  }

  /** Stops the decoding of a video. */
  private static final class PastTheRange extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Terminal terminal;
  private final List<Path> files;
  private final @Nullable Path drawFolder;
  private final OutputFiles outputs;

  /** Lists the folders now, so that this run's drawings never become its inputs. */
  public Frames(Terminal terminal, List<Path> arguments, @Nullable Path drawFolder) {
    this.terminal = terminal;
    this.drawFolder = drawFolder;
    files =
        Inputs.expand(
            arguments,
            file -> Inputs.isImage(file) || Inputs.isVideo(file),
            "images or videos",
            terminal);
    outputs = new OutputFiles(files);
  }

  /** Shows progress. A file that fails is reported, and the next one follows. */
  public void forEach(String task, Consumer<Frame> consumer) {
    forEach(task, Range.ALL, consumer);
  }

  /** Like {@link #forEach(String, Consumer)}, for some of the frames. */
  public void forEach(String task, Range range, Consumer<Frame> consumer) {
    if (drawFolder != null) {
      OutputFiles.createFolder(drawFolder);
    }
    try (ProgressBar bar = terminal.progress(task, files.size())) {
      long images = 0;
      for (Path file : files) {
        if (!Inputs.isVideo(file) && !range.takes(images++)) {
          bar.step();
          continue;
        }
        terminal.attempt(
            file,
            () -> {
              if (Inputs.isVideo(file)) {
                feedVideo(file, range, bar, consumer);
              } else {
                HostImage image = ImageFiles.read8Bit(file);
                consumer.accept(new Frame(file, 0, image, drawingOf(file)));
              }
            });
        bar.step();
      }
    }
  }

  /** The bar counts frames, so a video adds steps to it. */
  private void feedVideo(Path file, Range range, ProgressBar bar, Consumer<Frame> consumer) {
    long otherSteps = bar.getMax() - bar.getCurrent() - 1;
    try (Video video = Video.open(file)) {
      bar.maxHint(bar.getMax() + Math.max(video.frameCount() - 1, 0));
      Path folder =
          drawFolder == null ? null : OutputFiles.createFolder(claim(file, drawFolder, "-frames"));
      video.forEachFrame(
          (image, index) -> {
            bar.stepBy(Math.min(index, 1));
            if (range.takes(index)) {
              String name = String.format(Locale.ROOT, "%06d", index);
              Path drawing = folder == null ? null : outputs.claimIn(folder, name, ".jpg");
              consumer.accept(new Frame(file, index, image, drawing));
            }
            if (index >= range.last) {
              throw new PastTheRange();
            }
          });
    } catch (PastTheRange expected) {
      // The rest is not wanted.
    } finally {
      bar.maxHint(bar.getCurrent() + 1 + otherSteps);
    }
  }

  /** A JPEG's drawing is a JPEG, and any other is a PNG. */
  private @Nullable Path drawingOf(Path file) {
    if (drawFolder == null) {
      return null;
    }
    String extension = Inputs.extension(file).matches("jpe?g") ? Inputs.extension(file) : "png";
    return claim(file, drawFolder, "." + extension);
  }

  private Path claim(Path input, Path folder, String ending) {
    Path wanted = folder.resolve(Inputs.stem(input) + ending);
    Path given = outputs.claimIn(folder, Inputs.stem(input), ending);
    if (!given.equals(wanted)) {
      terminal.note(input + " is drawn as " + given + ", because " + wanted + " is taken");
    }
    return given;
  }
}
