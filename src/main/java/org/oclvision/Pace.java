package org.oclvision;

/**
 * How soon one device of a pool would finish another frame. Results come in order, so a frame on a
 * much slower device would hold up all that follow it. Times are nanoseconds. Not thread-safe.
 */
final class Pace {
  /** A device that is passed over is timed again at the cost of a twentieth of the time. */
  private static final int IDLE_FRAMES_BEFORE_RETRY = 20;

  private static final double WEIGHT_OF_NEW_TIME = 0.25;

  /** What is assumed of a device that has not been timed, or has refused a frame. */
  private static final double LONG_TIME = 1e9;

  private int running;
  private double frameTime = LONG_TIME;
  private boolean timed;
  private boolean warm;
  private long idleSince;

  /** A frame on its way. */
  record Run(long started, int sharedBy, boolean warm) {}

  Run start(long now) {
    return new Run(now, ++running, warm);
  }

  void finish(Run run, long now) {
    abandon(now);
    warm = true;
    // The first frames time the compiler.
    if (run.warm) {
      double time = (double) (now - run.started) / run.sharedBy;
      // Believing good news at once brings a device back after one slow frame.
      frameTime =
          timed ? Math.min(time, frameTime + WEIGHT_OF_NEW_TIME * (time - frameTime)) : time;
      timed = true;
    }
  }

  /** The frame failed for reasons of its own. */
  void abandon(long now) {
    running--;
    idleSince = now;
  }

  /** The device could not do the frame, and so comes last for a while. */
  void refuse(long now) {
    abandon(now);
    frameTime = LONG_TIME;
    timed = true;
  }

  boolean isBetterThan(Pace other, long now) {
    if (needsTiming(now) != other.needsTiming(now)) {
      return needsTiming(now);
    }
    return timeToFinish() < other.timeToFinish();
  }

  private boolean needsTiming(long now) {
    return running == 0 && (!timed || now - idleSince > IDLE_FRAMES_BEFORE_RETRY * frameTime);
  }

  /** An idle device that has not been timed comes first, or a light load would never reach it. */
  private double timeToFinish() {
    return !timed && running == 0 ? 0 : (running + 1) * frameTime;
  }
}
