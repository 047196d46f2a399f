package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.oclvision.testing.TempFolder;
import org.testng.annotations.Test;

public class SavedTuningTest {
  private static final String NAME = "depth.ROWS_PER_ITEM";

  @Test
  public void whatIsSavedIsTheDefaultUntilItIsDamaged() throws IOException {
    try (TempFolder folder = new TempFolder()) {
      AcceleratorOptions plain =
          AcceleratorOptions.builder().cacheFolder(folder.resolve("cache")).build();
      int builtIn = valueWith(plain.toBuilder());
      Path file;
      try (Accelerator tuned =
          Accelerator.open(plain.toBuilder().schedule(Schedule.GPU).tune(NAME, 3).build())) {
        file = tuned.saveTuning();
      }
      try (Accelerator later = Accelerator.open(plain)) {
        assertThat(later.schedule()).isEqualTo(Schedule.GPU);
        assertThat(later.tuning()).containsEntry(NAME, 3);
        assertThatIllegalStateException()
            .isThrownBy(later::usedPrograms)
            .withMessageContaining("withoutSavedTuning");
      }
      assertThat(valueWith(plain.toBuilder().tune(NAME, 5))).isEqualTo(5);
      assertThat(valueWith(plain.toBuilder().schedule(Schedule.CPU))).isNotEqualTo(3);
      assertThat(valueWith(plain.toBuilder().withoutSavedTuning())).isEqualTo(builtIn);
      assertThat(valueWith(plain.toBuilder().withoutCompiler())).isEqualTo(builtIn);
      assertThat(plain.toBuilder().binary(file).build().usesSavedTuning()).isFalse();

      byte[] bytes = Files.readAllBytes(file);
      bytes[bytes.length - 5] ^= 4;
      Files.write(file, bytes);
      assertThat(valueWith(plain.toBuilder())).isEqualTo(builtIn);
    }
  }

  private static int valueWith(AcceleratorOptions.Builder options) {
    try (Accelerator accelerator = Accelerator.open(options.build())) {
      return accelerator.tuning().get(NAME);
    }
  }
}
