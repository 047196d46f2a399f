package org.oclvision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.oclvision.cli.support.Terminal;

/** What one run of the command line gave. */
public record Run(int status, String out, String err) {
  /** Takes words between blanks, of which one that starts with @ is a path in the folder. */
  static List<Object> words(Path folder, String line) {
    return Stream.of(line.split(" "))
        .<Object>map(word -> word.startsWith("@") ? folder.resolve(word.substring(1)) : word)
        .toList();
  }

  /** A list or an array among the arguments stands for its elements. */
  public static Run of(Object... arguments) {
    return onTerminal(0, arguments);
  }

  static Run onTerminal(int columns, Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = flattened(arguments).toArray(String[]::new);
    int status = Main.run(new Terminal(out, err, columns), words);
    return new Run(status, out.toString(), err.toString());
  }

  private static Stream<String> flattened(Object argument) {
    if (argument instanceof List<?> list) {
      return list.stream().flatMap(Run::flattened);
    }
    return argument instanceof Object[] array
        ? flattened(List.of(array))
        : Stream.of(argument.toString());
  }

  public Run expect(int expected) {
    assertThat(status).as("the status, after:%n%s%s", out, err).isEqualTo(expected);
    assertThat(err).doesNotContain("\tat ");
    return this;
  }

  public List<JsonObject> jsonLines() {
    return out.lines().map(line -> JsonParser.parseString(line).getAsJsonObject()).toList();
  }
}
