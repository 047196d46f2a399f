package org.oclvision.net.caffe;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.oclvision.BadFileException;
import org.oclvision.net.graph.ModelFiles;

/** Measures a .prototxt before it is parsed, which takes a hundred times the memory. */
final class PrototxtLimits {
  /** The parser's time grows with the square of a number's length. */
  private static final int MAX_WORD_LENGTH = 1024;

  private static final Pattern TOKEN =
      Pattern.compile(
          "[\\w.+-]++|[{}<>]|#[^\\n]*+"
              + "|\"(?:[^\"\\\\\\n]++|\\\\[^\\n])*+\"?"
              + "|'(?:[^'\\\\\\n]++|\\\\[^\\n])*+'?");

  private PrototxtLimits() {}

  static void check(Path file, String text) {
    int depth = 0;
    int layers = 0;
    int words = 0;
    boolean namesLayer = false;
    for (Matcher token = TOKEN.matcher(text); token.find(); ) {
      char first = text.charAt(token.start());
      if (first == '}' || first == '>') {
        depth--;
      } else if (first == '{' || first == '<') {
        ModelFiles.requireNesting(file, ++depth);
        if (depth == 1 && namesLayer) {
          ModelFiles.requireLayerCount(file, ++layers);
        }
        words++;
      } else if (first != '#') {
        if (depth == 0) {
          namesLayer = text.startsWith("layer", token.start());
        }
        if (first != '"' && first != '\'' && token.end() - token.start() > MAX_WORD_LENGTH) {
          throw new BadFileException(
              file, "a word is longer than the limit of " + MAX_WORD_LENGTH + " characters");
        }
        words++;
      }
      if (words > ModelFiles.MAX_FIELDS) {
        throw new BadFileException(
            file, "it has more than the limit of " + ModelFiles.MAX_FIELDS + " words");
      }
    }
  }
}
