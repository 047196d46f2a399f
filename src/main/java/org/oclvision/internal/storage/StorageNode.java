package org.oclvision.internal.storage;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.oclvision.BadFileException;

/**
 * A map, a list or a value in a file. XML does not tell a number from a list of one, so the caller
 * says what it expects. Every accessor throws a {@link BadFileException} that names the file and
 * the key path when the node is something else. Numbers are always finite.
 */
public final class StorageNode {
  /** An {@code opencv-matrix}, or the same keys without the tag, as ROS writes them. */
  public static final class Matrix {
    private final int rows;
    private final int columns;
    private final double[] values;

    private Matrix(int rows, int columns, double[] values) {
      this.rows = rows;
      this.columns = columns;
      this.values = values;
    }

    public int rows() {
      return rows;
    }

    public int columns() {
      return columns;
    }

    /** A copy of the values, row by row. */
    public double[] values() {
      return values.clone();
    }
  }

  private final Path file;

  /** Only an error needs it. */
  private final Supplier<String> path;

  /** A Map, a List, or a String. A list of numbers is one blank-separated String, to stay small. */
  private final Object value;

  StorageNode(Path file, Supplier<String> path, Object value) {
    this.file = file;
    this.path = path;
    this.value = value;
  }

  public boolean isMap() {
    return value instanceof Map;
  }

  /** Whether this is a map that has the key. */
  public boolean has(String key) {
    return value instanceof Map<?, ?> map && map.containsKey(key);
  }

  /** This map's keys, in the file's order. */
  public List<String> keys() {
    return map().keySet().stream().map(String.class::cast).toList();
  }

  /** This map's entry, which must exist. */
  public StorageNode get(String key) {
    return find(key).orElseThrow(() -> error("'" + key + "' is missing"));
  }

  /** This map's entry, if it exists. */
  public Optional<StorageNode> find(String key) {
    Supplier<String> childPath = () -> after(".", key);
    return Optional.ofNullable(map().get(key)).map(v -> new StorageNode(file, childPath, v));
  }

  /** This list's items. For numbers, {@link #numbers()} is much cheaper. */
  public List<StorageNode> items() {
    List<StorageNode> items = new ArrayList<>();
    if (value instanceof List<?> list) {
      list.forEach(item -> items.add(item(items.size(), item)));
    } else if (value instanceof String text) {
      for (Words words = new Words(text); words.hasNext(); ) {
        if (items.size() == TreeLimits.MAX_ENTRIES) {
          throw error("it has more than the limit of " + TreeLimits.MAX_ENTRIES + " items");
        }
        items.add(item(items.size(), words.next()));
      }
    } else {
      throw expected("a list");
    }
    return items;
  }

  /** A single value as it was written, without quotes. */
  public String text() {
    if (value instanceof String text) {
      return text;
    }
    throw expected("a single value");
  }

  /** As {@link #text()}, for what names something and so is no longer than a key. */
  public String name() {
    return new TreeLimits(file).checkedKey(text());
  }

  /** A single finite number. */
  public double number() {
    double number = value instanceof String text ? Words.toNumber(text) : Double.NaN;
    if (Double.isNaN(number)) {
      throw expected("a finite number");
    }
    return number;
  }

  /** A whole number, which may be written as {@code 640.0}. */
  public int integer() {
    double number = number();
    if (number != (int) number) {
      throw expected("a whole number");
    }
    return (int) number;
  }

  /** A list of numbers, a single number, or a matrix's values row by row. */
  public double[] numbers() {
    if (has("data")) {
      return matrix().values;
    }
    if (!(value instanceof String text)) {
      return items().stream().mapToDouble(StorageNode::number).toArray();
    }
    double[] numbers = new double[Words.count(text)];
    Words words = new Words(text);
    for (int i = 0; i < numbers.length; i++) {
      String word = words.next();
      numbers[i] = Words.toNumber(word);
      if (Double.isNaN(numbers[i])) {
        throw item(i, word).expected("a finite number");
      }
    }
    return numbers;
  }

  /** As {@link #numbers()}, when there must be exactly this many. */
  public double[] numbers(int count) {
    double[] numbers = numbers();
    if (numbers.length != count) {
      throw error("expected " + count + " numbers, found " + numbers.length);
    }
    return numbers;
  }

  /** A map of {@code rows}, {@code cols} and as much {@code data} as they call for. */
  public Matrix matrix() {
    int rows = get("rows").integer();
    int columns = get("cols").integer();
    double[] values = get("data").numbers();
    if (rows < 0 || columns < 0 || (long) rows * columns != values.length) {
      throw error(
          "a " + rows + "x" + columns + " matrix cannot hold " + values.length + " numbers");
    }
    return new Matrix(rows, columns, values);
  }

  /** An exception, for the caller to throw, that names the file and this node. */
  public BadFileException error(String problem) {
    return new BadFileException(file, after(": ", problem));
  }

  private String after(String separator, String text) {
    String own = path.get();
    return own.isEmpty() ? text : own + separator + text;
  }

  private Map<?, ?> map() {
    if (value instanceof Map<?, ?> map) {
      return map;
    }
    throw expected("named entries");
  }

  private StorageNode item(int index, Object item) {
    return new StorageNode(file, () -> path.get() + "[" + index + "]", item);
  }

  BadFileException expected(String wanted) {
    String found = isMap() ? "named entries" : "a list";
    if (value instanceof String text) {
      found = text.isEmpty() ? "nothing" : Words.quote(text);
    }
    return error("expected " + wanted + ", found " + found);
  }
}
