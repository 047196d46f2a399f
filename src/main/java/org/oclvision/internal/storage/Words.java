package org.oclvision.internal.storage;

import java.util.NoSuchElementException;
import java.util.regex.Pattern;
import org.oclvision.internal.Printable;

/** Steps through blank-separated text, which is how long lists of numbers are kept. */
public final class Words {
  private static final int MAX_QUOTED = 40;
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{C}\\p{Z}&&[^ ]]");

  private final String text;
  private int position;

  Words(String text) {
    this.text = text;
  }

  /** The number that a word spells, or NaN if it spells none that is finite. */
  public static double toNumber(String word) {
    try {
      double value = Double.parseDouble(word);
      return Double.isFinite(value) ? value : Double.NaN;
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  /** A file's text, made short and printable for a message. */
  public static String quote(String text) {
    String start = text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
    return "'" + Printable.spellingOut(INVISIBLE, start) + "'";
  }

  static int count(String text) {
    Words words = new Words(text);
    int count = 0;
    for (; words.hasNext(); count++) {
      words.skipWord();
    }
    return count;
  }

  boolean hasNext() {
    while (position < text.length() && text.charAt(position) <= ' ') {
      position++;
    }
    return position < text.length();
  }

  String next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int start = position;
    skipWord();
    return text.substring(start, position);
  }

  private void skipWord() {
    while (position < text.length() && text.charAt(position) > ' ') {
      position++;
    }
  }
}
