package org.oclvision.cli.support;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;

/** Writes records, lists and maps as JSON. */
public final class Json {
  private static final Gson ONE_LINE = new GsonBuilder().disableHtmlEscaping().create();
  private static final Gson INDENTED = ONE_LINE.newBuilder().setPrettyPrinting().create();

  private Json() {}

  public static String line(Object value) {
    return ONE_LINE.toJson(value);
  }

  public static String pretty(Object value) {
    return INDENTED.toJson(value);
  }
}
