package org.oclvision.internal;

import java.util.regex.Pattern;

/** Makes a name from a user's file safe for one line of a terminal, a log or XML. */
public final class Printable {
  private static final int MAX_LENGTH = 2000;
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{FFFE}\\x{FFFF}]");

  private Printable() {}

  /** Control characters become their codes, and a very long text loses its middle. */
  public static String of(String text) {
    return spellingOut(UNPRINTABLE, shortened(text, MAX_LENGTH));
  }

  /** Keeps both ends, which is where names differ and where messages have their cause. */
  public static String shortened(String text, int length) {
    return text.length() <= length
        ? text
        : text.substring(0, length / 2) + "..." + text.substring(text.length() - length / 2);
  }

  /** Puts codes such as {@code <U+000A>} in place of some characters. */
  public static String spellingOut(Pattern characters, String text) {
    return characters.matcher(text).replaceAll(c -> "<U+%04X>".formatted(c.group().codePointAt(0)));
  }
}
