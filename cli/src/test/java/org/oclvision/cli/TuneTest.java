package org.oclvision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.testng.annotations.AfterMethod;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.Test;

public class TuneTest extends FolderTest {
  private static final String CACHE = "oclvision.cache";
  private static final String OF_DEPTH = "depth.ROWS_PER_ITEM";

  @BeforeMethod
  public void useACacheOfItsOwn() {
    System.setProperty(CACHE, folder.resolve("cache").toString());
  }

  @AfterMethod(alwaysRun = true)
  public void useTheUsualCache() {
    System.clearProperty(CACHE);
  }

  @Test
  public void aSearchKeepsOtherFeaturesSettingsUntilAReset() {
    try (Accelerator tuned =
        Accelerator.open(AcceleratorOptions.builder().tune(OF_DEPTH, 3).build())) {
      tuned.saveTuning();
    }
    Run.of("tune", "transfer", "--tune", OF_DEPTH + "=5").expect(2);
    Run run = Run.of("tune", "transfer", "--seconds", 0).expect(0);
    assertThat(run.out()).startsWith("transfer: ");
    assertThat(run.err()).contains("transfer.THREADS=1}: ").doesNotContain("rejected");
    assertThat(depthRows()).isEqualTo(3);
    Run.of("tune", "--reset").expect(0);
    assertThat(depthRows()).isNotEqualTo(3);
  }

  @Test
  public void withoutACacheItRefusesToStart() {
    System.setProperty(CACHE, "off");
    assertThat(Run.of("tune").expect(2).err()).contains("cache, which is off");
  }

  private static int depthRows() {
    try (Accelerator accelerator = Accelerator.open()) {
      return accelerator.tuning().get(OF_DEPTH);
    }
  }
}
