package org.oclvision.opencv;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.oclvision.BadFileException;

/** The first directory of a TIFF file or an EXIF block, which have one layout. */
final class TiffTags {
  private static final int WIDTH = 256;
  private static final int HEIGHT = 257;
  private static final int BITS_PER_SAMPLE = 258;
  private static final int PHOTOMETRIC = 262;
  private static final int STRIP_OFFSETS = 273;
  private static final int ORIENTATION = 274;
  private static final int SAMPLES_PER_PIXEL = 277;
  private static final int STRIP_BYTE_COUNTS = 279;
  private static final int TILE_OFFSETS = 324;
  private static final int TILE_BYTE_COUNTS = 325;
  private static final int EXTRA_SAMPLES = 338;
  private static final int FIRST_PRIVATE_TAG = 32768;

  private static final int RGB = 2;
  private static final short PREMULTIPLIED_ALPHA = 1;
  private static final short STRAIGHT_ALPHA = 2;
  private static final short SHORT = 3;
  private static final short LONG = 4;
  private static final int ENTRY_BYTES = 12;
  private static final int BIG_ENTRY_BYTES = 20;

  private final ByteBuffer bytes;
  private final SortedMap<Integer, ByteBuffer> entries = new TreeMap<>();

  /** Like the other methods, throws IndexOutOfBoundsException where the data ends too soon. */
  private TiffTags(ByteBuffer data) {
    bytes = data.order(orderOf(data));
    int directory = bytes.getInt(4);
    for (int i = 0; i < bytes.getChar(directory); i++) {
      ByteBuffer entry = bytes.slice(directory + 2 + i * ENTRY_BYTES, ENTRY_BYTES);
      entries.putIfAbsent((int) entry.order(bytes.order()).getChar(0), entry);
    }
  }

  /** From 1, which is upright, to 8. Like viewers, takes an unreadable block as upright. */
  static int orientation(byte[] exif) {
    try {
      // Some writers of PNG and WebP keep the "Exif\0\0" that belongs to JPEG.
      int start = exif[0] == 'E' ? 6 : 0;
      long value =
          new TiffTags(ByteBuffer.wrap(exif).slice(start, exif.length - start)).first(ORIENTATION);
      return value >= 1 && value <= 8 ? (int) value : 1;
    } catch (IndexOutOfBoundsException e) {
      return 1;
    }
  }

  static DeclaredSize declaredSize(ByteBuffer tiff) {
    try {
      if (isBig(tiff)) {
        return declaredSizeOfBig(tiff.duplicate().order(orderOf(tiff)));
      }
      TiffTags tags = new TiffTags(tiff.duplicate());
      long samples = Math.min(tags.first(SAMPLES_PER_PIXEL), 4);
      return new DeclaredSize(
          tags.first(WIDTH), tags.first(HEIGHT), samples * tags.first(BITS_PER_SAMPLE) / Byte.SIZE);
    } catch (IndexOutOfBoundsException e) {
      return DeclaredSize.UNKNOWN;
    }
  }

  /** BigTIFF's offsets, counts and values have eight bytes. */
  private static DeclaredSize declaredSizeOfBig(ByteBuffer tiff) {
    int directory = (int) Objects.checkIndex(tiff.getLong(8), tiff.limit());
    long count = Math.min(tiff.getLong(directory), Character.MAX_VALUE);
    Map<Integer, Long> values = new HashMap<>();
    for (int i = 0; i < count; i++) {
      int at = directory + Long.BYTES + i * BIG_ENTRY_BYTES;
      long value =
          switch (tiff.getShort(at + 2)) {
            case SHORT -> tiff.getChar(at + 12);
            case LONG -> Integer.toUnsignedLong(tiff.getInt(at + 12));
            default -> tiff.getLong(at + 12);
          };
      values.putIfAbsent((int) tiff.getChar(at), value);
    }
    return new DeclaredSize(values.getOrDefault(WIDTH, 0L), values.getOrDefault(HEIGHT, 0L), 1);
  }

  private static ByteOrder orderOf(ByteBuffer tiff) {
    return tiff.get(0) == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
  }

  private static boolean isBig(ByteBuffer tiff) {
    return tiff.get(2) == '+' || tiff.get(3) == '+';
  }

  /** Checks that all pixels are there, and drops the private tags that libtiff warns about. */
  static byte[] forReading(Path file, byte[] tiff) {
    if (isBig(ByteBuffer.wrap(tiff))) {
      return tiff;
    }
    try {
      TiffTags tags = new TiffTags(ByteBuffer.wrap(tiff));
      tags.checkRanges(STRIP_OFFSETS, STRIP_BYTE_COUNTS);
      tags.checkRanges(TILE_OFFSETS, TILE_BYTE_COUNTS);
      tags.entries.tailMap(FIRST_PRIVATE_TAG).clear();
      // Otherwise libtiff multiplies 8-bit colours by their alpha.
      return tags.withAlpha(PREMULTIPLIED_ALPHA);
    } catch (IndexOutOfBoundsException e) {
      throw new BadFileException(file, ImageDecoding.CUT_OFF, e);
    }
  }

  /** OpenCV does not say that a fourth channel is alpha, and other programs need to be told. */
  static byte[] withAlphaDeclared(byte[] tiff) {
    return new TiffTags(ByteBuffer.wrap(tiff)).withAlpha(STRAIGHT_ALPHA);
  }

  private void checkRanges(int offsetsTag, int lengthsTag) {
    PrimitiveIterator.OfLong offsets = values(offsetsTag).iterator();
    PrimitiveIterator.OfLong lengths = values(lengthsTag).iterator();
    while (offsets.hasNext() && lengths.hasNext()) {
      Objects.checkFromIndexSize(offsets.nextLong(), lengths.nextLong(), bytes.limit());
    }
  }

  private long first(int tag) {
    return values(tag).findFirst().orElse(0);
  }

  /** Empty for a tag that is absent or does not hold whole numbers. */
  private LongStream values(int tag) {
    ByteBuffer entry = entries.get(tag);
    if (entry == null || (entry.getShort(2) != SHORT && entry.getShort(2) != LONG)) {
      return LongStream.empty();
    }
    int size = entry.getShort(2) == SHORT ? Short.BYTES : Integer.BYTES;
    long count = Integer.toUnsignedLong(entry.getInt(4));
    // Up to four bytes are kept in the entry itself.
    ByteBuffer store = count * size <= 4 ? entry : bytes;
    int start = count * size <= 4 ? 8 : entry.getInt(8);
    Objects.checkFromIndexSize(start, count * size, store.limit());
    return LongStream.range(0, count)
        .mapToInt(i -> start + (int) i * size)
        .mapToLong(at -> size == 2 ? store.getChar(at) : Integer.toUnsignedLong(store.getInt(at)));
  }

  /** The file with a new directory at its end, so that no offset moves. */
  private byte[] withAlpha(short meaning) {
    if (first(PHOTOMETRIC) == RGB && first(SAMPLES_PER_PIXEL) == 4) {
      ByteBuffer entry = ByteBuffer.allocate(ENTRY_BYTES).order(bytes.order());
      entry.putShort((short) EXTRA_SAMPLES).putShort(SHORT).putInt(1).putShort(meaning);
      entries.put(EXTRA_SAMPLES, entry.rewind());
    }
    int directory = bytes.limit() + bytes.limit() % 2;
    ByteBuffer file = ByteBuffer.allocate(directory + 2 + entries.size() * ENTRY_BYTES + 4);
    file.order(bytes.order()).put(bytes).putInt(4, directory);
    file.position(directory).putShort((short) entries.size());
    entries.values().forEach(file::put);
    return file.array();
  }
}
