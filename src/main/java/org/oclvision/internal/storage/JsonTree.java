package org.oclvision.internal.storage;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.oclvision.BadFileException;
import org.oclvision.internal.UserText;

/** Builds a {@link StorageNode}'s value from JSON, whose tabs the YAML library refuses. */
final class JsonTree {
  private final Path file;
  private final JsonReader reader;
  private final TreeLimits limits;

  private JsonTree(UserText text, TreeLimits limits) {
    this.file = text.file();
    this.reader = new JsonReader(text);
    this.limits = limits;
    // OpenCV writes comments, and Python prints single quotes.
    reader.setStrictness(Strictness.LENIENT);
  }

  static Object parse(UserText text, TreeLimits limits) {
    try {
      return new JsonTree(text, limits).document();
    } catch (IOException e) {
      String problem = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      throw new BadFileException(text.file(), "malformed JSON: " + problem, e);
    }
  }

  private Object document() throws IOException {
    Object root = value(0);
    if (reader.peek() != JsonToken.END_DOCUMENT) {
      throw new BadFileException(file, "malformed JSON: more follows the closing brace");
    }
    return root;
  }

  private Object value(int depth) throws IOException {
    limits.countEntry(depth);
    return switch (reader.peek()) {
      case BEGIN_OBJECT -> readMap(depth);
      case BEGIN_ARRAY -> readList(depth);
      case BOOLEAN -> Boolean.toString(reader.nextBoolean());
      case NULL -> {
        reader.nextNull();
        yield "";
      }
      default -> reader.nextString();
    };
  }

  private Map<String, Object> readMap(int depth) throws IOException {
    Map<String, Object> map = new LinkedHashMap<>();
    reader.beginObject();
    while (reader.hasNext()) {
      String key = limits.checkedKey(reader.nextName());
      if (map.put(key, value(depth + 1)) != null) {
        throw new BadFileException(file, Words.quote(key) + " appears twice");
      }
    }
    reader.endObject();
    return map;
  }

  private Object readList(int depth) throws IOException {
    StringBuilder numbers = new StringBuilder();
    reader.beginArray();
    while (reader.peek() == JsonToken.NUMBER) {
      numbers.append(numbers.isEmpty() ? "" : " ").append(reader.nextString());
    }
    Object list = numbers.toString();
    if (reader.hasNext()) {
      List<Object> items = limits.itemsOf(numbers.toString(), depth + 1);
      while (reader.hasNext()) {
        items.add(value(depth + 1));
      }
      list = items;
    }
    reader.endArray();
    return list;
  }
}
