package org.oclvision.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.oclvision.ProgramBuildException;
import org.testng.annotations.Test;

public class BuildLogsTest {
  @Test
  public void aKernelWithoutBuffersIsNamedAsTheCause() {
    String log =
        "ptxas application ptx input, line 27; fatal   : Parsing error near '}': syntax error";
    var failure = new ProgramBuildException("failed", "CL_BUILD_PROGRAM_FAILURE", log);
    assertThat(BuildLogs.withOwnLines(failure, "kernel void one() {}"))
        .hasMessageContaining("takes no buffer");
  }

  @Test
  public void nvidiasPlacesFollowTheLineDirectives() {
    String source = "first\n#line 1 \"a$.h\"\nheader\n#line 2 \"source\"\nsecond\nthird\n";
    var failure =
        new ProgramBuildException("failed", "CL_X", "<kernel>:1:4 <kernel>:3:1 <kernel>:6:9");
    assertThat(BuildLogs.withOwnLines(failure, source))
        .hasMessage("failed\nsource:1:4 a$.h:1:1 source:3:9");
  }
}
