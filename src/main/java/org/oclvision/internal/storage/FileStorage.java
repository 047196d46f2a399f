package org.oclvision.internal.storage;

import java.nio.file.Path;
import java.util.regex.Pattern;
import org.oclvision.BadFileException;
import org.oclvision.internal.UserFiles;

/** Turns a YAML, XML or JSON file, whatever its name, into a tree of {@link StorageNode}s. */
public final class FileStorage {
  /** Room for an SVM with 4000 support vectors of 3780 values. */
  public static final int MAX_BYTES = 256 << 20;

  private static final Pattern XML_START = Pattern.compile("\\s*+<");
  private static final Pattern JSON_START = Pattern.compile("(?:\\s*+//.*+)*+\\s*+\\{");

  private FileStorage() {}

  /**
   * The file's top-level map.
   *
   * @throws BadFileException if it cannot be read, is malformed or is past a limit
   */
  public static StorageNode read(Path file) {
    return parse(file, UserFiles.readText(file, MAX_BYTES));
  }

  /** As {@link #read}, for text that was already read from the file. */
  public static StorageNode parse(Path file, String text) {
    TreeLimits limits = new TreeLimits(file);
    Object root =
        XML_START.matcher(text).lookingAt()
            ? XmlTree.parse(file, text, limits)
            : JSON_START.matcher(text).lookingAt()
                ? JsonTree.parse(file, text, limits)
                : YamlTree.parse(file, text, limits);
    StorageNode node = new StorageNode(file, "", root);
    if (!node.isMap()) {
      throw root.equals("") ? node.error("it is empty") : node.expected("named entries");
    }
    return node;
  }
}
