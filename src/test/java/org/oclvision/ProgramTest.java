package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.oclvision.testing.Refusals.badFile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.oclvision.ComputeProgram.Origin;
import org.oclvision.testing.Damage;
import org.oclvision.testing.TempFolder;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

public class ProgramTest {
  private static final String SOURCE = "kernel void one(global int* out) { out[0] = 1; }";

  @Test
  public void theCacheIsKeyedBySourceAndOptionsAndOutlivesItsAccelerator() {
    try (TempFolder cache = new TempFolder()) {
      try (Accelerator gpu = cachingIn(cache.path())) {
        assertThat(origin(gpu, SOURCE, "")).isEqualTo(Origin.SOURCE);
        assertThat(origin(gpu, SOURCE, "-DA=1")).isEqualTo(Origin.SOURCE);
        assertThat(origin(gpu, SOURCE + " ", "")).isEqualTo(Origin.SOURCE);
      }
      try (Accelerator gpu = cachingIn(cache.path())) {
        assertThat(origin(gpu, SOURCE, "")).isEqualTo(Origin.CACHE);
        assertThat(origin(gpu, SOURCE, "-DA=1")).isEqualTo(Origin.CACHE);
      }
    }
  }

  @Test
  public void anUnwritableOrDisabledCacheOnlyCostsTime() throws IOException {
    try (TempFolder folder = new TempFolder();
        // Permissions would not stop root, but a file in the way stops everyone.
        Accelerator blocked = cachingIn(Files.createFile(folder.resolve("file")).resolve("cache"));
        Accelerator without =
            Accelerator.open(AcceleratorOptions.builder().withoutCache().build())) {
      for (Accelerator gpu : List.of(blocked, blocked, without, without)) {
        assertThat(origin(gpu, SOURCE, "")).isEqualTo(Origin.SOURCE);
      }
    }
  }

  @Test
  public void aProgramThatIncludesAFileIsNeverStale() throws IOException {
    try (TempFolder folder = new TempFolder()) {
      for (String name : List.of("before", "after")) {
        Files.writeString(folder.resolve("name.h"), "#define NAME " + name + "\n");
        String source = "# /* mine */ include \"name.h\"\nkernel void NAME(global int* a) {}";
        try (ComputeProgram program = TestDevices.best().compile(source, "-I " + folder.path())) {
          assertThat(program.kernelNames()).containsExactly(name);
        }
      }
    }
  }

  @Test
  public void aBuildFailureCarriesTheWholeLog() {
    Accelerator gpu = TestDevices.best();
    String longName = "x".repeat(3000);
    assertThatExceptionOfType(ProgramBuildException.class)
        .isThrownBy(() -> gpu.compile("kernel void k() { " + longName + " = missing; }", ""))
        .withMessageContainingAll("building", gpu.device().name(), "CL_BUILD_PROGRAM_FAILURE")
        .satisfies(e -> assertThat(e.log()).contains(longName, "missing"));
  }

  @Test
  public void aSavedProgramLoadsAndADamagedOneNeverReachesTheDriver() throws IOException {
    Accelerator gpu = TestDevices.best();
    try (TempFolder folder = new TempFolder()) {
      Path file = folder.resolve("my program.bin");
      ComputeProgram built = gpu.compile(SOURCE, "");
      built.save(file);
      badFile(() -> built.save(folder.resolve("absent/one.bin")), "no such file");
      built.close();
      assertThatIllegalStateException().isThrownBy(built::kernelNames);
      try (ComputeProgram loaded = gpu.loadProgram(file)) {
        assertThat(loaded.origin()).isEqualTo(Origin.FILE);
        assertThat(loaded.kernelNames()).containsExactly("one");
      }
      for (byte[] damaged : Damage.copiesOf(Files.readAllBytes(file))) {
        Files.write(file, damaged);
        badFile(() -> gpu.loadProgram(file), file.toString());
      }
      badFile(() -> gpu.loadProgram(folder.resolve("absent")), "no such file");
      badFile(() -> gpu.loadProgram(folder.path()), "directory");
    }
  }

  private static Accelerator cachingIn(Path folder) {
    return Accelerator.open(AcceleratorOptions.builder().cacheFolder(folder).build());
  }

  private static Origin origin(Accelerator gpu, String source, String options) {
    try (ComputeProgram program = gpu.compile(source, options)) {
      assertThat(program.kernelNames()).containsExactly("one");
      return program.origin();
    }
  }
}
