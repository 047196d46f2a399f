package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.oclvision.testing.Refusals.badFile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;
import org.oclvision.tensor.PlanarTensor;
import org.oclvision.tensor.TensorShape;
import org.oclvision.testing.TempFolder;
import org.oclvision.testing.TestDevices;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

/** Programs that are built ahead, and accelerators that may not compile. */
public class ProgramSetTest {
  private TempFolder folder;
  private Path bundle;
  private List<Path> sources;

  @BeforeClass
  public void compile() {
    folder = new TempFolder();
    bundle = folder.resolve("programs.bin");
    try (Accelerator gpu =
        Accelerator.open(AcceleratorOptions.builder().withoutSavedTuning().build())) {
      doubled(gpu);
      HogDetector.create(gpu, gpu, HogModel.people()).close();
      ProgramSet programs = gpu.usedPrograms();
      assertThat(programs.size()).isEqualTo(2);
      programs.save(bundle);
      sources = programs.writeSources(folder.resolve("new folder"));
    }
  }

  @AfterClass
  public void delete() {
    folder.close();
  }

  @Test
  public void aBundleServesItsFeaturesAndNothingIsCompiled() {
    Path cache = folder.resolve("cache");
    try (Accelerator gpu = Accelerator.open(loading(bundle).cacheFolder(cache).build())) {
      assertThat(doubled(gpu)).containsExactly(2, 4, 6);
      assertThatExceptionOfType(ProgramBuildException.class)
          .isThrownBy(() -> gpu.compile("kernel void one(global int* n) {}"))
          .withMessageContaining("without a compiler");
    }
    assertThat(cache).doesNotExist();
  }

  @Test
  public void aWrittenSourceStandsAloneAndIsKnownByItsKernelsName() throws IOException {
    Path source = sources.get(0);
    String options = Files.readString(Path.of(source.toString().replace(".cl", ".options")));
    Path built = folder.resolve("built.bin");
    try (ComputeProgram program = TestDevices.best().compile(Files.readString(source), options)) {
      program.save(built);
    }
    try (Accelerator gpu = Accelerator.open(loading(built).build())) {
      assertThat(doubled(gpu)).containsExactly(2, 4, 6);
    }
  }

  @Test
  public void aProgramThatIsMissingOrDifferentIsRefusedWithTheReason() {
    HostImage image = HostImage.allocate(4, 4, PixelFormat.GRAY8);
    try (Accelerator gpu = Accelerator.open(loading(bundle).tune("tensor.SPAN", 32).build())) {
      badFile(() -> Warper.create(gpu).apply(Warp.rotate(3), image), "lacks warp/warp.cl");
      badFile(() -> HogDetector.create(gpu, gpu, HogModel.daimler()), "another geometry");
      badFile(() -> doubled(gpu), "tuning");
    }
    badFile(() -> TestDevices.best().loadProgram(bundle), "a feature's programs");
  }

  @Test
  public void someoneElsesProgramIsRefused() {
    Path file = folder.resolve("own.bin");
    try (ComputeProgram program = TestDevices.best().compile("kernel void one(global int* a) {}")) {
      program.save(file);
    }
    badFile(() -> Accelerator.open(loading(file).build()), "none of oclvision's programs");
  }

  @Test
  public void aDamagedBundleNeverReachesTheDriver() throws IOException {
    byte[] whole = Files.readAllBytes(bundle);
    Path file = folder.resolve("damaged.bin");
    Random random = new Random(1);
    for (int i = 0; i < 20; i++) {
      int place = 8 + random.nextInt(whole.length - 8);
      byte[] damaged = Arrays.copyOf(whole, i % 2 == 0 ? place : whole.length);
      if (i % 2 == 1) {
        damaged[place] ^= (byte) (1 << random.nextInt(8));
      }
      Files.write(file, damaged);
      badFile(() -> Accelerator.open(loading(file).build()), "its checksum is wrong");
    }
  }

  private static float[] doubled(Accelerator gpu) {
    try (PlanarTensor tensor =
        PlanarTensor.upload(gpu, TensorShape.nchw(1, 1, 1, 3), new float[] {1, 2, 3})) {
      tensor.scale(2);
      return tensor.toArray();
    }
  }

  private static AcceleratorOptions.Builder loading(Path file) {
    return AcceleratorOptions.builder().binary(file);
  }
}
