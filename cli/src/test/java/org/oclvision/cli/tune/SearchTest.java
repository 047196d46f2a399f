package org.oclvision.cli.tune;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.Schedule;
import org.oclvision.cli.support.Owner;
import org.testng.annotations.Test;

public class SearchTest {
  private static final String NAME = "transfer.BAND_BYTES";
  private static final AcceleratorOptions BUILT_IN =
      AcceleratorOptions.builder().withoutSavedTuning().build();

  private static final int WRONG = 1;
  private static final int WRONG_ELSEWHERE = 2;
  private static final int REFUSED = 3;
  private static final int RIGHT = 4;

  /** Slow with the built-in value, and instant with the others. */
  private static final class Staged implements Workload {
    @Override
    public List<String> prefixes() {
      return List.of("transfer");
    }

    @Override
    public List<Knob> knobs(Schedule schedule) {
      return List.of();
    }

    @Override
    public double tolerance() {
      return 0.1;
    }

    @Override
    public Trial prepare(Accelerator accelerator, Owner owner, boolean small) {
      int value = accelerator.tuning().get(NAME);
      if (value == REFUSED) {
        throw new IllegalArgumentException("no room");
      }
      return new Trial(
          () -> LockSupport.parkNanos(value > RIGHT ? 30_000_000 : 0),
          () -> new float[] {value == WRONG ? Float.NaN : 0},
          () -> new float[] {value == WRONG_ELSEWHERE ? 1 : 0});
    }
  }

  @Test
  public void onlyACandidateWithTheSameResultsIsKept() {
    List<String> log = new ArrayList<>();
    try (Search search = new Search(BUILT_IN, new Staged(), true, 0, log::add)) {
      for (int value : new int[] {WRONG, WRONG_ELSEWHERE, REFUSED}) {
        search.consider(Map.of(NAME, value));
      }
      assertThat(search.chosen()).isEmpty();
      assertThat(log).hasSize(3).allMatch(line -> line.contains("rejected"));
      search.consider(Map.of(NAME, RIGHT));
      assertThat(search.chosen()).isEqualTo(Map.of(NAME, RIGHT));
    }
  }

  @Test(groups = "slow")
  public void everyWorkloadRunsAndNamesRealSettings() {
    for (TuneCommand.Feature feature : TuneCommand.Feature.values()) {
      Workload workload = feature.workload();
      try (Contender contender = new Contender(BUILT_IN, workload, true)) {
        assertThat(contender.trial().result().get()).isNotEmpty().doesNotContain(Float.NaN);
        assertThat(contender.trial().otherResults().get()).isNotEmpty().doesNotContain(Float.NaN);
      }
      for (Schedule schedule : List.of(Schedule.CPU, Schedule.GPU)) {
        try (Accelerator accelerator =
            Accelerator.open(BUILT_IN.toBuilder().schedule(schedule).build())) {
          assertThat(workload.knobs(schedule))
              .flatMap(Knob::choices)
              .allMatch(choice -> accelerator.tuning().keySet().containsAll(choice.keySet()));
        }
      }
    }
  }
}
