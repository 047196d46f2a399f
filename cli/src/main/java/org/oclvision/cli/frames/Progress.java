package org.oclvision.cli.frames;

import java.util.List;
import me.tongfei.progressbar.ProgressBar;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.video.VideoFrame;

/**
 * The bar of a run, in frames. A video that is not open yet is taken to have as many frames to the
 * byte as the current one.
 */
final class Progress implements AutoCloseable {
  private final ProgressBar bar;
  private final FrameRange range;
  private final boolean endless;
  private long sourcesLeft;
  private long videoBytesLeft;
  private long currentBytes;
  private boolean sized;

  Progress(Terminal terminal, String task, List<Source> sources, FrameRange range) {
    this.range = range;
    endless = sources.stream().anyMatch(Source::isLive);
    sourcesLeft = sources.size();
    videoBytesLeft = sources.stream().mapToLong(Progress::videoBytes).sum();
    bar = terminal.progress(task, endless ? -1 : sourcesLeft);
  }

  void startSource(Source source) {
    currentBytes = videoBytes(source);
    videoBytesLeft -= currentBytes;
    sourcesLeft--;
    sized = false;
    if (!source.isVideo() && videoBytesLeft == 0) {
      expect(1 + sourcesLeft);
    }
  }

  void step(Frame frame) {
    VideoFrame video = frame.video();
    if (video != null && !sized) {
      sized = true;
      long frames = range.countOf(video.clip().frames());
      double later = (double) frames * Math.max(0, videoBytesLeft) / Math.max(1, currentBytes);
      expect(video.clip().frames() == 0 ? -1 : frames + Math.max(sourcesLeft, Math.round(later)));
    }
    bar.step();
  }

  private void expect(long more) {
    bar.maxHint(endless || more < 0 ? -1 : bar.getCurrent() + more);
  }

  private static long videoBytes(Source source) {
    return source.isVideo() && !source.isLive() ? source.file().toFile().length() : 0;
  }

  @Override
  public void close() {
    bar.close();
  }
}
