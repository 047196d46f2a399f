package org.oclvision.internal.storage;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.oclvision.BadFileException;

/** The rules that the formats share while a tree is built. */
final class TreeLimits {
  /** A list of numbers counts as one entry, however long it is. */
  static final int MAX_ENTRIES = 100_000;

  private static final int MAX_DEPTH = 64;
  private static final int MAX_KEY_LENGTH = 1024;
  private static final int MAX_REPEATED_LENGTH = 1 << 20;

  private final Path file;
  private int entries;
  private long repeatedLength;

  TreeLimits(Path file) {
    this.file = file;
  }

  void countEntry(int depth) {
    if (depth > MAX_DEPTH) {
      throw new BadFileException(
          file, "it nests deeper than the limit of " + MAX_DEPTH + " levels");
    }
    if (++entries > MAX_ENTRIES) {
      throw new BadFileException(file, "it has more than the limit of " + MAX_ENTRIES + " entries");
    }
  }

  /** What a YAML alias stands for costs a reader as much as if it were written out. */
  void countRepeated(Object value, int depth) {
    if (value instanceof String text) {
      repeatedLength += text.length();
      if (repeatedLength > MAX_REPEATED_LENGTH) {
        throw new BadFileException(
            file,
            "its aliases repeat more than the limit of " + MAX_REPEATED_LENGTH + " characters");
      }
      return;
    }
    for (Object child : value instanceof Map<?, ?> map ? map.values() : (List<?>) value) {
      countEntry(depth + 1);
      countRepeated(child, depth + 1);
    }
  }

  String checkedKey(String key) {
    if (key.length() > MAX_KEY_LENGTH) {
      throw new BadFileException(
          file,
          Words.quote(key) + " is longer than the limit of " + MAX_KEY_LENGTH + " characters");
    }
    return key;
  }

  /** Counts each word as an entry, for a list that turns out to hold more than words. */
  List<Object> itemsOf(String text, int depth) {
    List<Object> items = new ArrayList<>();
    for (Words words = new Words(text); words.hasNext(); ) {
      countEntry(depth);
      items.add(words.next());
    }
    return items;
  }

  void putOnce(Map<String, Object> map, String key, Object value, int line) {
    if (map.put(checkedKey(key), value) != null) {
      throw error(line, Words.quote(key) + " appears twice");
    }
  }

  BadFileException base64(int line) {
    return error(line, "Base64 data is not supported; save the file without the BASE64 flag");
  }

  BadFileException error(int line, String problem) {
    return new BadFileException(file, "line " + line + ": " + problem);
  }
}
