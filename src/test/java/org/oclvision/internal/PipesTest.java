package org.oclvision.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.oclvision.testing.TempFolder;
import org.oclvision.testing.TextFiles;
import org.testng.annotations.Test;

/** Files that have no size, and can be read only once. */
public class PipesTest {
  @Test
  public void aPipeGivesAllItsBytes() throws IOException, InterruptedException {
    byte[] bytes = new byte[1 << 20];
    new SplittableRandom(1).nextBytes(bytes);
    try (TempFolder folder = new TempFolder()) {
      Path file = Files.write(folder.resolve("file"), bytes);
      Path pipe = folder.resolve("pipe");
      assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
      Process writer = new ProcessBuilder("cp", file.toString(), pipe.toString()).start();
      assertThat(UserFiles.view(pipe, bytes.length)).isEqualTo(ByteBuffer.wrap(bytes));
      assertThat(writer.waitFor()).isZero();
    }
  }

  @Test
  public void anEndlessOneIsRefusedAtTheLimit() {
    TextFiles.assertRefused(
        Path.of("/dev/zero"), file -> UserFiles.read(file, 1 << 20), "limit of 1 MiB");
  }
}
