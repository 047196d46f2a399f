package org.oclvision.cli.support;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** An option's WxH. One number stands for both. */
public record Size(int width, int height) {
  private static final Pattern FORM = Pattern.compile("(\\d{1,9})(?:[xX×](\\d{1,9}))?");

  /** Picocli calls this for every option of this type. */
  public static Size parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      throw new TypeConversionException("'" + text + "' is not a size such as 64x128");
    }
    int width = Integer.parseInt(parts.group(1));
    return new Size(width, parts.group(2) == null ? width : Integer.parseInt(parts.group(2)));
  }

  @Override
  public String toString() {
    return width + "x" + height;
  }
}
