package org.oclvision;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How long the device spent on each stage, by its own clock. Two are the host's time: "set-up",
 * which is the compiling or loading of a {@link ComputeProgram}, and the "assembly" of people from
 * their limbs.
 *
 * @param stages in the order in which they first ran; a stage that ran again is summed
 */
public record StageTimings(Map<String, Duration> stages) {
  public StageTimings {
    stages = Collections.unmodifiableMap(new LinkedHashMap<>(stages));
  }

  /** Zero for a stage that did not run. */
  public Duration of(String stage) {
    return stages.getOrDefault(stage, Duration.ZERO);
  }

  /** The sum of the stages, which leaves out the host's work and the gaps between commands. */
  public Duration total() {
    return stages.values().stream().reduce(Duration.ZERO, Duration::plus);
  }
}
