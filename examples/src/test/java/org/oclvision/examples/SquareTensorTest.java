package org.oclvision.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.TempFolder;
import org.testng.annotations.Test;

public class SquareTensorTest {
  @Test
  public void theSecondProcessStartsFromTheCachedBinary() {
    List<Float> last = IntStream.range(184, 192).mapToObj(i -> i * i / 2f).toList();
    try (TempFolder cache = new TempFolder()) {
      ChildJvm example =
          new ChildJvm(SquareTensor.class).environment("OCLVISION_CACHE", cache.path().toString());
      for (String origin : List.of("SOURCE", "CACHE")) {
        assertThat(example.run())
            .containsSubsequence(
                "Program from " + origin, "set-up", "pack", "square", "download", "pixel " + last);
      }
    }
  }
}
