package org.oclvision.internal.storage;

import java.util.BitSet;

/**
 * Turns tabs into spaces. YAML allows them wherever they do not indent a block, and the library
 * almost nowhere.
 */
final class YamlTabs {
  private final BitSet indentedLines = new BitSet();
  private int line;
  private boolean inIndentation = true;
  private char previous;

  /** Takes the text in order, piece by piece. */
  void replaceIn(char[] text, int start, int end) {
    for (int i = start; i < end; i++) {
      char next = text[i];
      if (next == '\t') {
        text[i] = ' ';
        if (inIndentation) {
          indentedLines.set(line);
        }
      } else if (next == '\r' || next == '\n') {
        line += previous == '\r' && next == '\n' ? 0 : 1;
        inIndentation = true;
      } else if (next != ' ') {
        inIndentation = false;
      }
      previous = next;
    }
  }

  /** Lines count from 0. */
  boolean indent(int lineNumber) {
    return indentedLines.get(lineNumber);
  }
}
