package org.oclvision.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.ComputeProgram.Origin;
import org.oclvision.testing.TempFolder;
import org.testng.annotations.Test;

public class OwnProgramsCacheTest {
  @Test
  public void aCommentThatMentionsAnIncludeKeepsNoProgramOutOfTheCache() {
    ProgramSpec spec = new ProgramSpec("common/self_test.cl").define("NOTE", "1 // no #include");
    try (TempFolder cache = new TempFolder();
        Accelerator device =
            Accelerator.open(AcceleratorOptions.builder().cacheFolder(cache.path()).build())) {
      Programs programs = Internals.session(device).programs();
      assertThat(programs.compile(spec).origin()).isEqualTo(Origin.SOURCE);
      assertThat(programs.compile(spec).origin()).isEqualTo(Origin.CACHE);
    }
  }
}
