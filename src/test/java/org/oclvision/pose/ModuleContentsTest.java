package org.oclvision.pose;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.testng.annotations.Test;

public class ModuleContentsTest {
  /** Pose models have licences of their own, and servers that come and go. */
  @Test
  public void theBuildBringsNoModel() throws IOException, URISyntaxException {
    Path classes =
        Path.of(PoseEstimator.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (ModuleReader library = ModuleFinder.of(classes).findAll().iterator().next().open()) {
      assertThat(library.list())
          .contains("org/oclvision/kernels/pose/pose.cl")
          .noneMatch(file -> file.matches(".*\\.(caffemodel|prototxt|onnx)"));
    }
  }
}
