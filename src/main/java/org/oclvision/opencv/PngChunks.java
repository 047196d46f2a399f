package org.oclvision.opencv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Set;
import java.util.zip.CRC32;
import org.oclvision.BadFileException;

/** Checks a PNG's chunks, and drops those that libpng would only warn about. */
final class PngChunks {
  private static final int SIGNATURE_BYTES = 8;
  // A length, a name and a checksum.
  private static final int FRAME_BYTES = 12;
  private static final byte GREY = 0;
  private static final byte GREY_AND_ALPHA = 4;
  private static final byte COLOUR_AND_ALPHA = 6;
  private static final Set<String> NEEDED = Set.of("IHDR", "PLTE", "tRNS", "eXIf", "IDAT", "IEND");

  private PngChunks() {}

  /** From IHDR, which comes first. */
  static DeclaredSize declaredSize(ByteBuffer png) {
    int start = SIGNATURE_BYTES + 8;
    if (png.limit() < start + 10) {
      return DeclaredSize.UNKNOWN;
    }
    int channels =
        switch (png.get(start + 9)) {
          case GREY -> 1;
          case GREY_AND_ALPHA, COLOUR_AND_ALPHA -> 4;
          default -> 3;
        };
    return new DeclaredSize(
        Integer.toUnsignedLong(png.getInt(start)),
        Integer.toUnsignedLong(png.getInt(start + 4)),
        png.get(start + 8) == Short.SIZE ? 2L * channels : channels);
  }

  /** Zeros follow the last chunk, where libpng does not look. */
  static byte[] essential(Path file, byte[] png) {
    ByteBuffer bytes = ByteBuffer.wrap(png);
    ByteBuffer kept = ByteBuffer.allocate(png.length).put(png, 0, SIGNATURE_BYTES);
    for (int at = SIGNATURE_BYTES; png.length - at >= FRAME_BYTES; ) {
      int length = bytes.getInt(at);
      if (length < 0 || length > png.length - at - FRAME_BYTES) {
        break;
      }
      String name = new String(png, at + 4, 4, ISO_8859_1);
      if (NEEDED.contains(name)) {
        CRC32 checksum = new CRC32();
        checksum.update(png, at + 4, length + 4);
        if ((int) checksum.getValue() != bytes.getInt(at + 8 + length)) {
          throw new BadFileException(file, "the file is damaged (a wrong " + name + " checksum)");
        }
        kept.put(png, at, length + FRAME_BYTES);
      }
      if (name.equals("IEND")) {
        return kept.array();
      }
      at += length + FRAME_BYTES;
    }
    throw new BadFileException(file, ImageDecoding.CUT_OFF);
  }
}
