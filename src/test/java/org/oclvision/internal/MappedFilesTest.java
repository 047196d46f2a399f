package org.oclvision.internal;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.testing.Refusals.badFile;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

  @Test
  public void ofSeveralFilesTheOneThatShrankIsNamed() {
    Path weights = TextFiles.write("many weights");
    List<Path> files = List.of(TextFiles.write("a model"), weights);
    badFile(
        () ->
            MappedFiles.read(files, () -> change(weights, file -> Files.writeString(file, "few"))),
        weights + ": it was cut short");
  }

  private static Path change(Path file, Change change) {
    try {
      change.apply(file);
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int lastByteAfter(Change change) {
    byte[] bytes = new byte[BYTES];
    bytes[BYTES - 1] = 7;
    Path file = TextFiles.write(bytes, ".bin");
    return MappedFiles.read(
        file,
        () -> {
          ByteBuffer view = UserFiles.view(file, 1, BYTES);
          change(file, change);
          return view.get(BYTES - 1);
        });
  }
}
