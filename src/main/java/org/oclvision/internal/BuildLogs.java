package org.oclvision.internal;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.oclvision.ProgramBuildException;

/** Mends the messages of NVIDIA's compiler, which ignores #line and counts included lines too. */
final class BuildLogs {
  private static final Pattern PLACE = Pattern.compile("<kernel>:(\\d{1,9}):");
  private static final Pattern DIRECTIVE = Pattern.compile("#line (\\d{1,9}) \"(.*)\"");

  private static final String EMPTY_LIST_IN_PTX = "Parsing error near '}'";

  private BuildLogs() {}

  /** The same failure, with the places that the source's #line directives give. */
  static ProgramBuildException withOwnLines(ProgramBuildException failure, String source) {
    List<String> lines = source.lines().toList();
    String log =
        PLACE
            .matcher(failure.log())
            .replaceAll(
                place ->
                    Matcher.quoteReplacement(placeOf(Integer.parseInt(place.group(1)), lines)));
    String headline = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    if (log.contains(EMPTY_LIST_IN_PTX)) {
      headline +=
          "; NVIDIA's compiler cannot describe a kernel that takes no buffer, so give it one";
    }
    return new ProgramBuildException(headline, failure.status().orElseThrow(), log);
  }

  private static String placeOf(int line, List<String> lines) {
    for (int above = Math.min(line - 1, lines.size()); above >= 1; above--) {
      Matcher directive = DIRECTIVE.matcher(lines.get(above - 1));
      if (directive.matches()) {
        return directive.group(2)
            + ":"
            + (Integer.parseInt(directive.group(1)) + line - above - 1)
            + ":";
      }
    }
    return "source:" + line + ":";
  }
}
