package org.oclvision.net.graph;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.oclvision.BadFileException;
import org.oclvision.internal.Uninterrupted;
import org.oclvision.internal.UserFiles;

/** What the readers of all formats share. */
public final class ModelFiles {
  /** Protocol buffers end at 2 GiB. */
  private static final int MAX_BYTES = 2047 << 20;

  private static final int INSPECTED_BYTES = 1024;
  private static final Pattern WEB_PAGE =
      Pattern.compile("(?is)\\W*<(!doctype|html|head|\\?xml|!--).*");

  private ModelFiles() {}

  /** A binary file. Its {@code bytes} fields are views of the file: copy what must last. */
  public static CodedInputStream open(Path file) {
    CodedInputStream input = contents(file).newCodedInput();
    input.enableAliasing(true);
    return input;
  }

  /** A view of a binary file. */
  public static ByteString contents(Path file) {
    ByteString bytes = map(file);
    refuseStandIn(
        file, bytes.substring(0, Math.min(bytes.size(), INSPECTED_BYTES)).toString(ISO_8859_1));
    return bytes;
  }

  private static ByteString map(Path file) {
    try {
      if (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES) {
        return UnsafeByteOperations.unsafeWrap(UserFiles.read(file, MAX_BYTES));
      }
      return Uninterrupted.call(
          () -> {
            try (FileChannel channel = FileChannel.open(file)) {
              return UnsafeByteOperations.unsafeWrap(
                  channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size()));
            }
          });
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }

  /** Names what failed downloads leave in a model's place. */
  public static void refuseStandIn(Path file, String start) {
    if (start.startsWith("version https://git-lfs")) {
      throw new BadFileException(
          file, "it is a Git LFS pointer, not a model; \"git lfs pull\" fetches the model");
    }
    if (WEB_PAGE.matcher(start).matches()) {
      throw new BadFileException(file, "it is an HTML or XML page, not a model; download it again");
    }
  }

  /** Little-endian floats. */
  public static float[] floats(ByteString bytes) {
    float[] values = new float[bytes.size() / Float.BYTES];
    bytes.asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(values);
    return values;
  }
}
