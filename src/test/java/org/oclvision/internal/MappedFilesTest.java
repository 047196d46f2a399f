package org.oclvision.internal;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.testing.Refusals.badFile;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.oclvision.testing.TextFiles;
import org.testng.annotations.Test;

/** Files that change while they are mapped. */
public class MappedFilesTest {
  private static final int BYTES = 1 << 16;

  private interface Change {
    void apply(Path file) throws IOException;
  }

  @Test
  public void aFileThatIsCutShortIsRefused() {
    badFile(() -> lastByteAfter(file -> Files.write(file, new byte[1])), "cut short");
    // The rest of the last page reads as zeros, with no fault.
    badFile(() -> lastByteAfter(file -> Files.write(file, new byte[BYTES - 1])), "cut short");
  }

  @Test
  public void aFileThatIsReplacedOrDeletedIsReadAsItWas() {
    assertThat(lastByteAfter(file -> Files.move(TextFiles.write("new"), file, REPLACE_EXISTING)))
        .isEqualTo(7);
    assertThat(lastByteAfter(Files::delete)).isEqualTo(7);
  }

  private static int lastByteAfter(Change change) {
    byte[] bytes = new byte[BYTES];
    bytes[BYTES - 1] = 7;
    Path file = TextFiles.write(bytes, ".bin");
    return MappedFiles.read(
        file,
        () -> {
          ByteBuffer view = UserFiles.view(file, 1, BYTES);
          try {
            change.apply(file);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return view.get(BYTES - 1);
        });
  }
}
