package org.oclvision.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.oclvision.ComputeProgram;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.FpgaEmulator;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TempFolder;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

/** Checks every fenced block of the README and the docs, by its language. */
public class DocsTest {
  private static final Set<String> OF_EXAMPLES = Set.of("xml", "kotlin", "scala");

  private static Object[] snippets(Set<String> languages) throws IOException {
    Object[] found =
        Snippet.all().stream().filter(it -> languages.contains(it.language())).toArray();
    assertThat(found).isNotEmpty();
    return found;
  }

  @DataProvider
  Object[] java() throws IOException {
    return snippets(Set.of("java"));
  }

  @DataProvider
  Object[] kernels() throws IOException {
    return snippets(Set.of("c"));
  }

  @DataProvider
  Object[] json() throws IOException {
    return snippets(Set.of("json"));
  }

  @DataProvider
  Object[] excerpts() throws IOException {
    return snippets(OF_EXAMPLES);
  }

  @Test
  public void everyBlockIsInALanguageThatIsChecked() throws IOException {
    assertThat(Snippet.all())
        .filteredOn(it -> !OF_EXAMPLES.contains(it.language()))
        .allSatisfy(it -> assertThat(it.language()).isIn("java", "c", "json", "text"));
  }

  @Test(dataProvider = "java")
  void javaCompiles(Snippet snippet) throws IOException {
    try (TempFolder folder = new TempFolder()) {
      SnippetProgram.compile(snippet, folder.path());
    }
  }

  /** Each has a process and a folder of its own, as it may write files or attach OpenCV. */
  @Test(dataProvider = "java", groups = "slow")
  void javaRuns(Snippet snippet) throws IOException {
    SharedData.path(".");
    ChildJvm jvm =
        snippet.code().contains("\"fpga\"")
            ? FpgaEmulator.jvm(SnippetProgram.class)
            : new ChildJvm(SnippetProgram.class);
    try (TempFolder folder = new TempFolder()) {
      SnippetProgram.compile(snippet, folder.path());
      String output =
          jvm.under(List.of("env", "--chdir=" + folder.path()))
              .option("-Doclvision.checkout=" + SharedData.checkout())
              .environment("OPENCV_OPENCL_CACHE_ENABLE", "false")
              .run();
      // An asynchronous snippet prints its failures.
      assertThat(output).contains("the snippet ended").doesNotContain("Exception");
    }
  }

  @Test
  public void aWrongSnippetFailsWithItsPageAndLine() {
    Snippet wrong =
        Snippet.in("page.md", "Text\n\n```java\ngpu.finish();\ngpu.fly();\n```\n").get(0);
    try (TempFolder folder = new TempFolder()) {
      assertThatThrownBy(() -> SnippetProgram.compile(wrong, folder.path()))
          .hasMessageContaining("page.md:5: error");
    }
  }

  @Test(dataProvider = "kernels")
  void kernelsBuild(Snippet snippet) {
    try (ComputeProgram program = TestDevices.best().compile(snippet.code())) {
      assertThat(program.kernelNames()).isNotEmpty();
    }
  }

  @Test(dataProvider = "json")
  void sampleOutputIsJson(Snippet snippet) {
    assertThat(JsonParser.parseString(snippet.code()).isJsonObject()).isTrue();
  }

  /** Those are built and run by examples/test.sh. */
  @Test(dataProvider = "excerpts")
  void otherLanguagesAreExcerptsOfTheExamples(Snippet snippet) throws IOException {
    StringBuilder examples = new StringBuilder();
    try (Stream<Path> files = Files.walk(SharedData.checkout().resolve("examples"))) {
      for (Path file : files.toList()) {
        if (file.toString().matches(".*(pom\\.xml|\\.(kts?|sbt|scala))")
            && Files.isRegularFile(file)) {
          examples.append(Files.readString(file));
        }
      }
    }
    assertThat(examples.toString()).as("examples/").containsIgnoringWhitespaces(snippet.code());
  }
}
