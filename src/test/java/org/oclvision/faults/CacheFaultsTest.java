package org.oclvision.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.oclvision.Accelerator;
import org.oclvision.ComputeProgram;
import org.oclvision.ComputeProgram.Origin;
import org.oclvision.DeviceBuffer;
import org.oclvision.WorkSize;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.Concurrently;
import org.oclvision.testing.Damage;
import org.oclvision.testing.TempFolder;
import org.testng.annotations.Test;

/** A damaged binary can kill a driver, so each fault of the program cache runs in a child. */
public class CacheFaultsTest {
  @Test(groups = "slow")
  public void eightProcessesFillOneCacheAtOnce() throws IOException {
    try (TempFolder cache = new TempFolder()) {
      Concurrently.run(8, process -> assertThat(child(cache).run("7")).contains("7 from"));
      assertThat(child(cache).run("7")).contains("7 from CACHE");
      assertThat(files(cache.path()))
          .isNotEmpty()
          .allMatch(file -> file.toString().endsWith(".program"));
    }
  }

  @Test
  public void anEntryThatIsCutOffOrHasABitFlippedIsRebuilt() {
    try (TempFolder cache = new TempFolder()) {
      assertThat(child(cache).run("damage")).contains("all rebuilt");
    }
  }

  @Test(groups = "slow")
  public void aCacheOnAFullDiskOnlyCostsTime() throws IOException {
    try (TempFolder cache = new TempFolder()) {
      child(cache).run("7");
      for (Path entry : files(cache.path())) {
        Files.delete(entry);
        Files.createSymbolicLink(entry, Path.of("/dev/full"));
      }
      assertThat(child(cache).run("7")).contains("7 from SOURCE");
    }
  }

  @Test(groups = "slow")
  public void aReadOnlyCacheServesWhatItHasAndOnlyCostsTime() throws IOException {
    try (TempFolder cache = new TempFolder()) {
      child(cache).run("7");
      List<Path> entries = files(cache.path());
      Files.setPosixFilePermissions(cache.path(), PosixFilePermissions.fromString("r-x------"));
      try {
        ChildJvm child = child(cache);
        if (Files.isWritable(cache.path())) {
          // Root obeys permissions once it has given up this capability.
          child.under(
              List.of("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"));
        }
        assertThat(child.run("7", "8", "8"))
            .containsSubsequence("7 from CACHE", "8 from SOURCE", "8 from SOURCE");
        assertThat(files(cache.path())).hasSameElementsAs(entries);
      } finally {
        Files.setPosixFilePermissions(cache.path(), PosixFilePermissions.fromString("rwx------"));
      }
    }
  }

  private static ChildJvm child(TempFolder cache) {
    return new ChildJvm(CacheFaultsTest.class)
        .environment("OCLVISION_CACHE", cache.path().toString());
  }

  /** Builds and runs a program for each number. */
  public static void main(String[] arguments) throws IOException {
    try (Accelerator device = Accelerator.open()) {
      if (arguments[0].equals("damage")) {
        damageInEveryWay(device, Path.of(System.getenv("OCLVISION_CACHE")));
        return;
      }
      for (String number : arguments) {
        System.out.println(number + " from " + buildAndRun(device, Integer.parseInt(number)));
      }
    }
  }

  private static void damageInEveryWay(Accelerator device, Path cache) throws IOException {
    for (Path selfTest : files(cache)) {
      Files.delete(selfTest);
    }
    buildAndRun(device, 7);
    Path entry = files(cache).get(0);
    for (byte[] damaged : Damage.copiesOf(Files.readAllBytes(entry))) {
      Files.write(entry, damaged);
      assertThat(buildAndRun(device, 7)).isEqualTo(Origin.SOURCE);
      assertThat(buildAndRun(device, 7)).isEqualTo(Origin.CACHE);
    }
    assertThat(files(cache)).containsExactly(entry);
    System.out.println("all rebuilt");
  }

  private static Origin buildAndRun(Accelerator device, int number) {
    try (ComputeProgram program =
            device.compile("kernel void set(global int* to) { *to = " + number + "; }");
        DeviceBuffer result = device.upload(new int[1])) {
      program.kernel("set").run(WorkSize.of(1), result);
      assertThat(result.toIntArray()).containsExactly(number);
      return program.origin();
    }
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
