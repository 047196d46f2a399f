package org.oclvision.hog;

import java.nio.file.Path;
import java.util.Iterator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.oclvision.BadFileException;
import org.oclvision.internal.UserText;
import org.oclvision.internal.storage.Words;

/** Numbers between blanks, commas or semicolons, perhaps in brackets, with {@code #} comments. */
final class FloatListFormat {
  private static final int MAX_VALUES = 500_000;
  private static final int MAX_LENGTH = 16 << 20;

  /** No weight is this large, so a first value that is and that matches the count is the count. */
  private static final int LEAST_COUNT = 32;

  private static final Pattern VALUE = Pattern.compile("[^\\h\\v,;\\[\\]{}()\"]++");
  private static final Pattern GAP = Pattern.compile("[^\\h,;]\\h*+[,;]\\h*+[,;][\\h,;]*+[^\\h,;]");
  private static final Pattern DECIMAL_COMMA = Pattern.compile("(?<![\\d.eE+-])[+-]?\\d++,\\d++");

  // Since the bias is optional, a value lost in one of these ways would shift the rest unnoticed.
  private static final Pattern LEADING_GAP =
      Pattern.compile("^\\h*+[,;][\\h,;]*+[^,;]++[,;]\\h*+[^\\h,;]");
  private static final Pattern COMMENT = Pattern.compile("#(?!N/A|[A-Z/0]++[!?])");

  /** A spreadsheet quotes an empty cell, and one with a comma between its thousands. */
  private static final Pattern ODD_CELL =
      Pattern.compile("(?<![^\\h,;])\"(?:[+-]?\\d{1,3}+(?:,\\d{3})++\\.\\d*+)?\"");

  /** To a spreadsheet this is a negative number. */
  private static final Pattern IN_PARENTHESES =
      Pattern.compile("\\(\\h*+[\\d.][^\\h,;()]*+\\h*+\\)");

  private FloatListFormat() {}

  static float[] parse(UserText source) {
    String text = source.next(MAX_LENGTH + 1);
    if (text.length() > MAX_LENGTH) {
      throw new BadFileException(
          source.file(), "a list of numbers has a limit of " + (MAX_LENGTH >> 20) + " MiB");
    }
    return parse(source.file(), text);
  }

  private static float[] parse(Path file, String text) {
    DoubleStream.Builder found = DoubleStream.builder();
    int count = 0;
    int lineNumber = 0;
    boolean hasPoint = false;
    String decimalComma = "";
    for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
      String line = withoutComment(lines.next());
      lineNumber++;
      if (line.isEmpty()) {
        continue;
      }
      if (GAP.matcher(line).find()) {
        throw error(file, lineNumber, "a value is missing between two separators");
      }
      if (count == 0 && LEADING_GAP.matcher(line).find()) {
        throw error(file, lineNumber, "a value is missing before the first separator");
      }
      Matcher cell = ODD_CELL.matcher(line);
      if (line.indexOf('"') >= 0 && cell.find()) {
        throw error(file, lineNumber, "expected one plain number, found " + cell.group());
      }
      Matcher enclosed = IN_PARENTHESES.matcher(line);
      if (enclosed.find()) {
        throw error(
            file,
            lineNumber,
            Words.quote(enclosed.group()) + " may be negative; write it without parentheses");
      }
      hasPoint |= line.indexOf('.') >= 0;
      if (!hasPoint && decimalComma.isEmpty()) {
        Matcher comma = DECIMAL_COMMA.matcher(line);
        decimalComma = comma.find() ? comma.group() : "";
      }
      for (Matcher word = VALUE.matcher(line); word.find(); ) {
        double value = Words.toNumber(word.group());
        if (Double.isNaN(value)) {
          throw error(
              file, lineNumber, "expected a finite number, found " + Words.quote(word.group()));
        }
        if (++count > MAX_VALUES) {
          throw new BadFileException(
              file, "it has more than the limit of " + MAX_VALUES + " values");
        }
        found.add(value);
      }
    }
    if (!hasPoint && !decimalComma.isEmpty()) {
      throw new BadFileException(
          file, Words.quote(decimalComma) + " may have a decimal comma; write decimal points");
    }
    return checked(file, found.build().toArray());
  }

  private static float[] checked(Path file, double[] values) {
    if (values.length == 0) {
      throw new BadFileException(file, "it is empty");
    }
    // A count and the weights are as many values as the weights and a bias.
    if (values[0] >= LEAST_COUNT
        && (values[0] == values.length - 1 || values[0] == values.length - 2)) {
      throw new BadFileException(
          file, "the first value, " + (int) values[0] + ", looks like a count; remove it");
    }
    return HogModel.toFloats(values);
  }

  /** A spreadsheet's error, such as #N/A, is no comment. */
  private static String withoutComment(String line) {
    Matcher comment = COMMENT.matcher(line);
    return comment.find() ? line.substring(0, comment.start()) : line;
  }

  private static BadFileException error(Path file, int line, String problem) {
    return new BadFileException(file, "line " + line + ": " + problem);
  }
}
