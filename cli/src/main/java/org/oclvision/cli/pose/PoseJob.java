package org.oclvision.cli.pose;

import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.cli.frames.Frame;
import org.oclvision.cli.frames.FrameJob;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.support.TimingsOption;
import org.oclvision.pose.PoseAnalysis;
import org.oclvision.pose.PoseEstimator;
import org.oclvision.pose.PoseOptions;

/** Estimates the poses of each frame, and hands them to the results. */
record PoseJob(
    Terminal terminal,
    PoseOptions options,
    TimingsOption timings,
    PictureOptions pictures,
    boolean drawing,
    Results results)
    implements FrameJob<PoseEstimator, PoseAnalysis> {

  @Override
  public PoseAnalysis analyze(Accelerator accelerator, PoseEstimator estimator, Frame frame) {
    boolean heatmaps = wantsPictures() && pictures.needsHeatmaps(estimator.layout());
    PoseOptions.Builder chosen = options.toBuilder().heatmaps(heatmaps);
    if (frame.isVideo()) {
      // Frames are all of one size, so OpenPose sets no limit for them.
      chosen.aspectLimit(0);
    }
    return timings.around(
        terminal,
        accelerator,
        frame.label(),
        () -> estimator.analyze(frame.image(), chosen.build()));
  }

  @Override
  public HostImage draw(Frame frame, PoseAnalysis found) {
    return pictures.draw(frame.image(), found);
  }

  @Override
  public boolean wantsPictures() {
    return drawing || results.wantsPictures();
  }

  @Override
  public void report(Frame frame, PoseAnalysis found, @Nullable HostImage picture) {
    results.add(frame, found, picture);
  }

  @Override
  public void finish() {
    results.finish();
  }
}
