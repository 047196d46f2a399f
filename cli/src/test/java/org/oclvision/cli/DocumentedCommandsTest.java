package org.oclvision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.oclvision.testing.SharedData;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class DocumentedCommandsTest {
  /** Up to a comment, a redirection or a pipe. A line with brackets is a synopsis. */
  private static final Pattern EXAMPLE =
      Pattern.compile("(?m)^ {4}\\./oclvision ([^\\[(#>|\\n]+)(?:[#>|].*)?$");

  @DataProvider
  Object[] examples() throws IOException {
    List<String> found = new ArrayList<>();
    Path readme = SharedData.checkout().resolve("README.md");
    try (Stream<Path> docs = Files.list(readme.resolveSibling("docs"))) {
      for (Path page : Stream.concat(Stream.of(readme), docs.sorted()).toList()) {
        if (page.toString().endsWith(".md")) {
          EXAMPLE.matcher(Files.readString(page)).results().forEach(it -> found.add(it.group(1)));
        }
      }
    }
    assertThat(found).isNotEmpty();
    return found.toArray();
  }

  @Test(dataProvider = "examples")
  public void parses(String command) {
    assertThat(Main.parser().parseArgs(command.split(" +")).hasSubcommand()).isTrue();
  }
}
