package org.oclvision.net.graph;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.UnsafeByteOperations;
import java.io.File;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.oclvision.BadFileException;
import org.oclvision.internal.UserFiles;

/** What the readers of all formats share. */
public final class ModelFiles {
  /** In a binary file, or words in a text. A tensor's numbers are one field. */
  public static final int MAX_FIELDS = 500_000;

  private static final int MAX_LAYERS = 20_000;
  private static final int MAX_NESTING = 64;

  /** Protocol buffers end at 2 GiB. */
  private static final int MAX_BYTES = 2047 << 20;

  /** Mapping saves a copy, but Windows lets nobody replace the file until it is collected. */
  private static final int LEAST_MAPPED_BYTES = File.separatorChar == '/' ? 1 << 20 : 16 << 20;

  private static final int INSPECTED_BYTES = 1024;
  private static final Pattern WEB_PAGE =
      Pattern.compile("(?is)\\W*<(!doctype|html|head|\\?xml|!--).*");

  private ModelFiles() {}

  /** A binary file. Its {@code bytes} fields are views of the file: copy what must last. */
  public static CodedInputStream open(Path file, Descriptor type) {
    ByteString bytes = contents(file);
    WireLimits.check(file, bytes, type);
    CodedInputStream input = bytes.newCodedInput();
    input.enableAliasing(true);
    return input;
  }

  /** A view of a binary file. */
  public static ByteString contents(Path file) {
    ByteString bytes =
        UnsafeByteOperations.unsafeWrap(UserFiles.view(file, LEAST_MAPPED_BYTES, MAX_BYTES));
    refuseStandIn(
        file, bytes.substring(0, Math.min(bytes.size(), INSPECTED_BYTES)).toString(ISO_8859_1));
    return bytes;
  }

  /** For a count that grows as the file is measured. */
  public static void requireLayerCount(Path file, int layers) {
    if (layers > MAX_LAYERS) {
      throw new BadFileException(file, "it has more than the limit of " + MAX_LAYERS + " layers");
    }
  }

  /** Like {@link #requireLayerCount}, for the depth of blocks or groups. */
  public static void requireNesting(Path file, int depth) {
    if (depth > MAX_NESTING) {
      throw new BadFileException(
          file, "it nests deeper than the limit of " + MAX_NESTING + " levels");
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
    return floats(bytes, new float[bytes.size() / Float.BYTES]);
  }

  /** Fills and returns an array of the caller's. */
  public static float[] floats(ByteString bytes, float[] values) {
    bytes.asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(values);
    return values;
  }
}
