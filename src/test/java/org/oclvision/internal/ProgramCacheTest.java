package org.oclvision.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.testing.Refusals.badFile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.oclvision.Accelerator;
import org.oclvision.ComputeDevice;
import org.oclvision.ComputeProgram;
import org.oclvision.testing.Concurrently;
import org.oclvision.testing.TempFolder;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

public class ProgramCacheTest {
  @Test
  public void pastItsLimitItDropsWhatWasUsedLongestAgoAndNothingElse() throws IOException {
    try (TempFolder folder = new TempFolder()) {
      Path foreign = aged(Files.write(folder.resolve("notes.program"), new byte[9000]), 0);
      Path abandoned = aged(Files.createFile(folder.resolve(".1" + UserFiles.PARTIAL_SUFFIX)), 0);
      ProgramCache cache = new ProgramCache(folder.path(), 3500);
      List<String> keys = List.of("a", "b", "c", "d").stream().map(ProgramCache::key).toList();
      for (int i = 0; i < 3; i++) {
        cache.store(keys.get(i), () -> entry(0));
        aged(folder.resolve(keys.get(i) + ".program"), i);
      }
      cache.find(keys.get(0));
      cache.store(keys.get(3), () -> entry(0));

      assertThat(keys).filteredOn(key -> cache.find(key).isEmpty()).containsExactly(keys.get(1));
      assertThat(foreign).exists();
      assertThat(abandoned).doesNotExist();
    }
  }

  @Test
  public void readersSeeWholeEntriesWhileOthersWrite() throws IOException {
    try (TempFolder folder = new TempFolder()) {
      ProgramCache cache = new ProgramCache(folder.resolve("new"), 1 << 20);
      String key = ProgramCache.key("shared");
      Concurrently.run(
          4,
          thread -> {
            for (int i = 0; i < 25; i++) {
              cache.store(key, () -> entry(thread));
              byte[] found = cache.find(key).orElseThrow().binary();
              assertThat(found).hasSize(1000).containsOnly(found[0]);
            }
          });
      assertThat(Files.getPosixFilePermissions(folder.resolve("new")))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }
  }

  @Test
  public void partsOfAKeyCannotRunTogether() {
    assertThat(ProgramCache.key("ab", "c")).isNotEqualTo(ProgramCache.key("a", "bc"));
  }

  @Test
  public void aBinaryIsTiedToItsDeviceAndDriver() throws IOException {
    Accelerator gpu = TestDevices.best();
    ComputeDevice device = gpu.device();
    try (TempFolder folder = new TempFolder();
        ComputeProgram program = gpu.compile("kernel void k(global int* a) {}", "")) {
      Path file = folder.resolve("k.bin");
      program.save(file);
      ProgramFile saved = ProgramFile.read(file);
      assertThat(saved.target()).contains(device.name(), device.driverVersion());
      new ProgramFile("an older driver", saved.options(), saved.signatures(), saved.binary())
          .write(file);
      badFile(() -> gpu.loadProgram(file), "an older driver", device.name());
    }
  }

  private static ProgramFile entry(int value) {
    byte[] binary = new byte[1000];
    Arrays.fill(binary, (byte) value);
    return new ProgramFile("device", "", Map.of(), binary);
  }

  private static Path aged(Path file, int secondsAfter1970) throws IOException {
    return Files.setLastModifiedTime(file, FileTime.fromMillis(1000L * secondsAfter1970));
  }
}
