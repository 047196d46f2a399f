package org.oclvision.docs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.module.ModuleDescriptor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.oclvision.testing.SharedData;

/** Makes a program of a Java snippet, by adding imports and the variables that it assumes. */
public final class SnippetProgram {
  private static final List<String> IMPORTS =
      List.of(
          "java.io.*",
          "java.nio.*",
          "java.nio.file.*",
          "java.time.*",
          "java.util.*",
          "java.util.concurrent.*",
          "javax.imageio.*",
          "org.bytedeco.javacv.*",
          "org.bytedeco.opencv.opencv_core.*",
          "org.oclvision.depth.AzureKinect.*",
          "static org.bytedeco.opencv.global.opencv_imgproc.*");

  // The head is one line, so that the compiler's line numbers can be made the page's.
  private static final String TEMPLATE =
      "%s public class Main extends org.oclvision.docs.Fixtures { %s"
          + " public Main() throws Exception { try {%s%s} finally { close(); } } }";

  private SnippetProgram() {}

  /** Fails with the compiler's messages, whose line numbers are the page's. */
  static void compile(Snippet snippet, Path folder) throws IOException {
    String source =
        TEMPLATE.formatted(
            imports(), variables(snippet), "\n".repeat(snippet.line()), snippet.code());
    String file = Files.writeString(folder.resolve("Main.java"), source).toString();
    StringWriter messages = new StringWriter();
    PrintWriter out = new PrintWriter(messages);
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(out, out, "-proc:none", "-encoding", "UTF-8", file);
    assertThat(status)
        .withFailMessage(
            "%s does not compile. A variable that it assumes goes into Fixtures.%n%s",
            snippet, messages.toString().replace(file, snippet.page()))
        .isZero();
  }

  /** Runs what {@link #compile} left in the current folder. */
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of("").toAbsolutePath();
    FixtureFiles.writeThoseNamedIn(Files.readString(folder.resolve("Main.java")));
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader.loadClass("Main").getConstructor().newInstance();
    }
    System.out.println("the snippet ended");
  }

  private static String imports() throws IOException {
    Path descriptor = SharedData.checkout().resolve("target/classes/module-info.class");
    Stream<String> exported =
        ModuleDescriptor.read(ByteBuffer.wrap(Files.readAllBytes(descriptor))).exports().stream()
            .filter(export -> !export.isQualified())
            .map(export -> export.source() + ".*");
    return Stream.concat(IMPORTS.stream(), exported)
        .map(name -> "import " + name + ";")
        .collect(joining());
  }

  /** They are fields, so that a snippet may declare a variable of the same name. */
  private static String variables(Snippet snippet) {
    Map<String, Method> makers = new TreeMap<>();
    for (Method maker : Fixtures.class.getMethods()) {
      Fixtures.On special = maker.getAnnotation(Fixtures.On.class);
      if (special != null && special.page().equals(snippet.page())) {
        makers.put(special.name(), maker);
      } else if (special == null && maker.getDeclaringClass() == Fixtures.class) {
        makers.putIfAbsent(maker.getName(), maker);
      }
    }
    makers.keySet().removeIf(name -> !snippet.mentions(name));
    return makers.entrySet().stream()
        .map(
            entry ->
                "%s %s = %s();"
                    .formatted(
                        entry.getValue().getGenericReturnType().getTypeName().replace('$', '.'),
                        entry.getKey(),
                        entry.getValue().getName()))
        .collect(joining());
  }
}
