package org.oclvision.cli.video;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.PriorityQueue;

/**
 * Numbers a video's frames so that a damaged one keeps its number, and tells where the damage was.
 * A decoder works on many packets at once and reorders them, so a failure shows which frame was
 * lost only when a later frame comes out.
 */
final class FrameCount {
  /** More than any decoder holds back. */
  private static final int MAX_AWAITED = 4096;

  private final PriorityQueue<Long> awaited = new PriorityQueue<>();
  private long next;
  private long good;
  private long unplacedFailures;
  private long firstDamaged = -1;
  private long lastGood = -1;
  private double lastGoodSecond;

  void packet(long timestamp) {
    if (awaited.size() == MAX_AWAITED) {
      awaited.remove();
    }
    awaited.add(timestamp);
  }

  void failure() {
    unplacedFailures++;
  }

  /** The number of a frame that has come out, whole or not. */
  long frame(long timestamp, double second, boolean whole) {
    while (!awaited.isEmpty() && awaited.element() <= timestamp) {
      if (awaited.remove() < timestamp && unplacedFailures > 0) {
        unplacedFailures--;
        damageAt(next++);
      }
    }
    if (whole) {
      good++;
      lastGood = next;
      lastGoodSecond = second;
    } else {
      damageAt(next);
    }
    return next++;
  }

  /** What to tell the user at the end, if anything was wrong. */
  Optional<String> damage(Optional<String> earlyEnd) {
    if (earlyEnd.isEmpty() && good == next && good > 0 && unplacedFailures == 0) {
      return Optional.empty();
    }
    String text = "the video is cut off or damaged; " + good + " of its frames could be read";
    if (good > 0) {
      text += ", up to frame " + lastGood + " at " + clock(lastGoodSecond);
    }
    if (firstDamaged >= 0 && firstDamaged < lastGood) {
      text += ", with gaps from frame " + firstDamaged + " on";
    }
    return Optional.of(text + earlyEnd.map(reason -> " (" + reason + ")").orElse(""));
  }

  boolean hasDamageUpTo(long frame) {
    return firstDamaged >= 0 && firstDamaged <= frame;
  }

  private void damageAt(long frame) {
    firstDamaged = firstDamaged < 0 ? frame : firstDamaged;
  }

  private static String clock(double second) {
    Duration time = Duration.ofMillis(Math.max(0, Math.round(second * 1000)));
    return String.format(
        Locale.ROOT,
        "%d:%02d:%02d.%03d",
        time.toHours(),
        time.toMinutesPart(),
        time.toSecondsPart(),
        time.toMillisPart());
  }
}
