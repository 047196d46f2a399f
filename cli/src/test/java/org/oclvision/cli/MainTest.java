package org.oclvision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import org.oclvision.Accelerator;
import org.oclvision.cli.support.Terminal;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class MainTest {
  @Test
  void listsTheDevices() {
    String name = Accelerator.devices().get(0).name();
    assertThat(Run.of("devices").expect(0).out()).contains("0: " + name, "Largest work-group");
    JsonArray devices =
        JsonParser.parseString(Run.of("devices", "--json").expect(0).out()).getAsJsonArray();
    assertThat(devices).hasSize(Accelerator.devices().size());
    assertThat(devices.get(0).getAsJsonObject().get("name").getAsString()).isEqualTo(name);
  }

  @Test
  void answersAWrongDeviceWithTheList() {
    assertThat(Run.of("devices", "--device", "abacus").expect(1).err())
        .contains("abacus", Accelerator.devices().get(0).name())
        .hasLineCount(1);
  }

  @Test
  void printsHelp() {
    assertThat(Run.of().expect(2).err()).contains("demo", "devices", "detect", "bench");
    assertThat(Run.of("detect", "--help").expect(0).out()).contains("--stride", "--device");
  }

  @DataProvider
  Object[][] wrongUsage() {
    return new Object[][] {
      {"detcet", "Did you mean detect?"},
      {"detect", "INPUT"},
      {"detect a.png --scale 0.5", "scale must be 1 or more"},
      {"detect a.png --scale 1,05", "--scale"},
      {"detect a.png --stride 0", "0x0"},
      {"detect a.png --window wide", "64x128"},
      {"detect a.png --window 48x96", "window of 64x128"},
      {"detect a.png --group 1 --raw", "choose one of"},
      {"detect a.png --tune hog.NOTHING=1", "has no hog.NOTHING"},
      {"bench sorting", "choose from hog"},
      {"bench hog --repeat 0", "--repeat"},
      {"bench hog --json a --chart ./a", "two outputs"}
    };
  }

  @Test(dataProvider = "wrongUsage")
  void explainsWrongUsageInTwoLines(String words, String explanation) {
    Run run = Run.of((Object[]) words.split(" ")).expect(2);
    assertThat(run.err()).contains(explanation).hasLineCount(2);
    assertThat(run.out()).isEmpty();
  }

  @Test
  void failsWhenItsResultsCannotBeWritten() throws IOException {
    Writer closed = Writer.nullWriter();
    closed.close();
    StringWriter err = new StringWriter();
    assertThat(Main.run(new Terminal(closed, err, 0), "devices")).isEqualTo(1);
    assertThat(err.toString()).contains("cannot write to standard output");
  }
}
