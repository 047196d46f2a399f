package org.oclvision.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.oclvision.testing.SharedData;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class LinksTest {
  private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

  @DataProvider
  Object[] pages() throws IOException {
    return Stream.concat(pagesIn(".").stream(), pagesIn("docs").stream()).toArray();
  }

  @Test(dataProvider = "pages")
  public void linksLeadToFilesAndHeadings(Path page) throws IOException {
    for (String link : matches(LOCAL_LINK, page)) {
      String[] fileAndHeading = link.split("#", 2);
      Path file = fileAndHeading[0].isEmpty() ? page : page.resolveSibling(fileAndHeading[0]);
      assertThat(file).as(link).exists();
      if (fileAndHeading.length == 2) {
        assertThat(matches(HEADING, file))
            .as(link)
            .map(LinksTest::anchor)
            .contains(fileAndHeading[1]);
      }
    }
  }

  @Test
  public void theReadmeListsEveryPage() throws IOException {
    assertThat(matches(LOCAL_LINK, SharedData.checkout().resolve("README.md")))
        .containsAll(pagesIn("docs").stream().map(page -> "docs/" + page.getFileName()).toList());
  }

  private static List<Path> pagesIn(String folder) throws IOException {
    try (Stream<Path> files = Files.list(SharedData.checkout().resolve(folder))) {
      return files.filter(file -> file.toString().endsWith(".md")).sorted().toList();
    }
  }

  private static List<String> matches(Pattern pattern, Path page) throws IOException {
    return pattern.matcher(Files.readString(page)).results().map(it -> it.group(1)).toList();
  }

  /** As GitHub makes it. */
  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }
}
