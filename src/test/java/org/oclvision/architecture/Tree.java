package org.oclvision.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.oclvision.Accelerator;
import org.oclvision.testing.SharedData;

/** Reads what uses what from the checkout. */
final class Tree {
  private static final Pattern JDEPS_LINE = Pattern.compile("(?m)^ +(\\S+) +-> (\\S+)");
  private static final Pattern SOURCE_FILE = Pattern.compile(".*\\.(java|kt|scala|cpp|h|cl)");

  private Tree() {}

  /** Each use of a class in another package, by the library's compiled classes. */
  static List<Use> classUses() throws URISyntaxException {
    Path classes =
        Path.of(Accelerator.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    // Below module-info.class, so that jdeps need not resolve the other modules.
    String packages = classes.resolve("org").toString();
    ToolProvider jdeps = ToolProvider.findFirst("jdeps").orElseThrow();
    int status = jdeps.run(out, out, "-verbose:class", "-filter:package", packages);
    assertThat(status).as(text::toString).isZero();
    List<Use> uses =
        JDEPS_LINE
            .matcher(text.toString())
            .results()
            .map(line -> new Use(line.group(1), line.group(2)))
            .toList();
    assertThat(uses).isNotEmpty();
    return uses;
  }

  /** The first group of each match in the sources below a folder, with the file's path from it. */
  static List<Use> find(String folder, String regex) throws IOException {
    Pattern pattern = Pattern.compile(regex, Pattern.MULTILINE);
    Path root = SharedData.checkout().resolve(folder);
    List<Use> found = new ArrayList<>();
    for (Path file : sources(root)) {
      String name = root.relativize(file).toString().replace('\\', '/');
      pattern
          .matcher(Files.readString(file))
          .results()
          .forEach(match -> found.add(new Use(name, match.group(1))));
    }
    return found;
  }

  private static List<Path> sources(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      List<Path> sources =
          files.filter(it -> SOURCE_FILE.matcher(it.toString()).matches()).toList();
      assertThat(sources).as("the sources in %s", root).isNotEmpty();
      return sources;
    }
  }
}
