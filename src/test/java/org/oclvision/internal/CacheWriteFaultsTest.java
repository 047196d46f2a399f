package org.oclvision.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.TempFolder;
import org.testng.annotations.Test;

/** A child's write of a cache entry is stopped partway, and the entry before it must survive. */
public class CacheWriteFaultsTest {
  private static final String KEY = ProgramCache.key("entry");
  private static final int OLD_BYTES = 1000;
  private static final int NEW_BYTES = 32 << 20;

  @Test
  public void aWriteThatFindsNoRoomLeavesNothingBehind() {
    try (TempFolder folder = new TempFolder()) {
      store(folder.path(), OLD_BYTES);
      ChildJvm child =
          new ChildJvm(CacheWriteFaultsTest.class)
              .under(List.of("prlimit", "--fsize=" + NEW_BYTES / 8));
      assertThat(child.run(folder.path().toString(), "once")).contains("went on");
      assertThat(storedBytes(folder.path())).isEqualTo(OLD_BYTES);
      assertThat(partialFiles(folder.path())).isEmpty();
    }
  }

  @Test
  public void aProcessThatDiesWhileWritingLeavesAWholeEntry() {
    try (TempFolder folder = new TempFolder()) {
      store(folder.path(), OLD_BYTES);
      assertThat(new ChildJvm(CacheWriteFaultsTest.class).run(folder.path().toString(), "die"))
          .contains("partway");
      // An earlier write of the child's may have got through.
      assertThat(storedBytes(folder.path())).isIn(OLD_BYTES, NEW_BYTES);
      store(folder.path(), 2 * OLD_BYTES);
      assertThat(storedBytes(folder.path())).isEqualTo(2 * OLD_BYTES);
    }
  }

  public static void main(String[] arguments) {
    Path folder = Path.of(arguments[0]);
    if (arguments[1].equals("once")) {
      store(folder, NEW_BYTES);
      System.out.println("went on");
      return;
    }
    new Thread(() -> haltPartway(folder)).start();
    while (true) {
      store(folder, NEW_BYTES);
    }
  }

  private static void haltPartway(Path folder) {
    while (partialFiles(folder)
        .map(File::length)
        .noneMatch(bytes -> bytes > 0 && bytes < NEW_BYTES / 2)) {
      Thread.onSpinWait();
    }
    System.out.println("partway");
    Runtime.getRuntime().halt(0);
  }

  private static void store(Path folder, int bytes) {
    cacheIn(folder).store(KEY, () -> new ProgramFile("a device", "", Map.of(), new byte[bytes]));
  }

  private static int storedBytes(Path folder) {
    return cacheIn(folder).find(KEY).orElseThrow().binary().length;
  }

  private static ProgramCache cacheIn(Path folder) {
    return new ProgramCache(folder, 4L * NEW_BYTES);
  }

  private static Stream<File> partialFiles(Path folder) {
    return Stream.of(folder.toFile().listFiles())
        .filter(file -> file.getName().endsWith(UserFiles.PARTIAL_SUFFIX));
  }
}
