package org.oclvision.internal.storage;

import java.nio.file.Path;
import java.util.regex.Pattern;
import org.oclvision.BadFileException;
import org.oclvision.internal.UserText;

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
    try (UserText text = UserText.open(file, MAX_BYTES)) {
      return parse(text);
    }
  }

  /** As {@link #read}, for a file that is open. */
  public static StorageNode parse(UserText text) {
    TreeLimits limits = new TreeLimits(text.file());
    Object root =
        XML_START.matcher(text.start()).lookingAt()
            ? XmlTree.parse(text, limits)
            : JSON_START.matcher(text.start()).lookingAt()
                ? JsonTree.parse(text, limits)
                : YamlTree.parse(text, limits);
    StorageNode node = new StorageNode(text.file(), () -> "", root);
    if (!node.isMap()) {
      throw root.equals("") ? node.error("it is empty") : node.expected("named entries");
    }
    return node;
  }
}
