package org.oclvision.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.oclvision.cli.Run;
import org.testng.annotations.Test;

public class DepthSuiteTest {
  @Test(groups = "slow")
  void timesBothSizesAndChecksThem() {
    String report = Run.of("bench", "depth", "--repeat=2", "--seconds=0").expect(0).out();
    for (String size : new String[] {"1920x1080", "960x540"}) {
      assertThat(report.substring(report.indexOf("512x424 into " + size)))
          .containsSubsequence(
              "pinned to pinned", "ordinary memory", "project", "resolve", "the same bytes")
          .containsPattern(" ([1-9]|1[0-5])(\\.\\d+)? bytes per output pixel");
    }
  }
}
