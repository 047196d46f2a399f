package org.oclvision.cli.detect;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.cli.frames.Frame;
import org.oclvision.cli.frames.FrameJob;
import org.oclvision.cli.pictures.DetectionPicture;
import org.oclvision.cli.support.Json;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.TimingsOption;
import org.oclvision.hog.Detection;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.hog.HogSearch;

/**
 * Detects in each frame and prints its line.
 *
 * @param window the detector's
 * @param scoring the second device, if the detector has one
 */
public record DetectionJob(
    Terminal terminal,
    Extent window,
    HogSearch search,
    TimingsOption timings,
    @Nullable Accelerator scoring)
    implements FrameJob<HogDetector, List<Detection>> {

  private record Line(String file, long frame, List<Box> detections) {}

  private record Box(int x, int y, int width, int height, float score) {
    Box(Detection found) {
      this(found.x(), found.y(), found.width(), found.height(), (float) found.score());
    }
  }

  @Override
  public List<Detection> analyze(Accelerator accelerator, HogDetector detector, Frame frame) {
    Supplier<List<Detection>> detect = () -> detector.detect(frame.image(), search);
    return timings.around(
        terminal,
        accelerator,
        frame.label(),
        scoring == null
            ? detect
            : () -> timings.around(terminal, scoring, frame.label() + ", scoring", detect));
  }

  @Override
  public HostImage draw(Frame frame, List<Detection> found) {
    return DetectionPicture.draw(frame.image(), found);
  }

  @Override
  public void report(Frame frame, List<Detection> found, @Nullable HostImage picture) {
    List<Box> boxes = found.stream().map(Box::new).toList();
    terminal.result(Json.line(new Line(frame.file().toString(), frame.index(), boxes)));
    if (found.isEmpty()
        && frame.index() == 0
        && (frame.image().width() < window.width() || frame.image().height() < window.height())) {
      terminal.note(frame.file() + " is smaller than the detector's " + window + " window");
    }
  }
}
