package org.oclvision.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.oclvision.testing.SharedData;

/** A fenced block of a page, whose opening fence is on {@code line}. */
record Snippet(String page, int line, String language, String code) {
  private static final Pattern FENCED = Pattern.compile("(?ms)^ *```(\\S*)\\R(.*?)^ *```$");

  /** Those of the pages at the top and in docs/, but for Spark's, which its module tests. */
  static List<Snippet> all() throws IOException {
    List<Snippet> found = new ArrayList<>();
    try (Stream<Path> top = Files.list(SharedData.checkout());
        Stream<Path> docs = Files.walk(SharedData.checkout().resolve("docs"))) {
      for (Path file : Stream.concat(top, docs).sorted().toList()) {
        String page = file.getFileName().toString();
        if (page.endsWith(".md") && !page.equals("spark.md")) {
          found.addAll(in(page, Files.readString(file)));
        }
      }
    }
    return found;
  }

  static List<Snippet> in(String page, String text) {
    List<Snippet> found = new ArrayList<>();
    for (Matcher block = FENCED.matcher(text); block.find(); ) {
      int line = (int) text.substring(0, block.start()).lines().count() + 1;
      found.add(new Snippet(page, line, block.group(1), block.group(2)));
    }
    return found;
  }

  boolean mentions(String word) {
    return Pattern.compile("(?<![\\w.])" + Pattern.quote(word) + "\\b").matcher(code).find();
  }

  @Override
  public String toString() {
    return page + ":" + line;
  }
}
