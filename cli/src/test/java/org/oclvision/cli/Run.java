package org.oclvision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import org.oclvision.cli.support.Terminal;

/** What one run of the command line gave. */
public record Run(int status, String out, String err) {
  public static Run of(Object... arguments) {
    return onTerminal(0, arguments);
  }

  static Run onTerminal(int columns, Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
    int status = Main.run(new Terminal(out, err, columns), words);
    return new Run(status, out.toString(), err.toString());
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
