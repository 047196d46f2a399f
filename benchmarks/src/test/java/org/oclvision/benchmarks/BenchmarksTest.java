package org.oclvision.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.oclvision.PixelFormat.BGR8;
import static org.oclvision.benchmarks.Scenes.TINY;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.oclvision.DeviceData;
import org.oclvision.HostImage;
import org.oclvision.PixelImage;
import org.oclvision.cli.bench.AbsentException;
import org.oclvision.cli.support.Terminal;
import org.oclvision.depth.DepthRegistration;
import org.oclvision.hog.Detection;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogExtractor;
import org.oclvision.net.Network;
import org.oclvision.opencv.Drawing;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.pose.PoseDecoder;
import org.oclvision.pose.PoseEstimator;
import org.oclvision.tensor.DeviceTensor;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;
import org.testng.annotations.Test;

public class BenchmarksTest {
  private static final String WARP = "warp.rotate/linear/160x120/";

  @Test
  public void timesAndChecksCellsThenMergesARerun() {
    Path first = Scenes.temporary("first.json");
    String page =
        run(
            0,
            "--quick",
            "--seconds",
            "0",
            "--rivals",
            "cpu|npp",
            "--json",
            first,
            WARP,
            "tensor.write/image/160x120");
    Report report = Report.read(first);
    assertThat(page).contains("Timed: 3 of", WARP + "mat");
    assertThat(report.ms(WARP + "opencv-cpu").orElseThrow()).isPositive();
    assertThat(report.figure(WARP + "npp")).isPresent();
    Figure resident = report.figure(WARP + "device").orElseThrow();
    assertThat(resident.check().passed()).isTrue();
    assertThat(resident.deviceBytes()).isGreaterThanOrEqualTo(2 * 160 * 120 * 3);

    Path second = Scenes.temporary("second.json");
    run(
        0,
        WARP + "mat",
        "--seconds",
        "0.01",
        "--rivals",
        "none",
        "--json",
        second,
        "--merge",
        first);
    Report merged = Report.read(second);
    assertThat(merged.ms(WARP + "mat"))
        .as("JMH's time")
        .isPresent()
        .isNotEqualTo(report.ms(WARP + "mat"));
    assertThat(merged.figure(WARP + "opencv-cpu")).isEqualTo(report.figure(WARP + "opencv-cpu"));

    run(0, "--quick", "--resume", "--json", second, WARP + "mat", "--rivals", "cpu");
    assertThat(Report.read(second)).isEqualTo(merged);
  }

  @Test
  public void sharesHoldEveryCellOnce() {
    List<String> all = run(0, "--list").lines().toList();
    assertThat(all).doesNotHaveDuplicates();
    assertThat(
            Stream.of("1/3", "2/3", "3/3")
                .flatMap(share -> run(0, "--list", "--prepare", share).lines()))
        .containsExactlyInAnyOrderElementsOf(all);
  }

  @Test
  public void refusesWrongUsage() {
    run(2, "--prepare", "3/2");
    run(2, "no such cell");
    run(2, "(");
    run(2, "--resume");
    run(1, "--merge", Scenes.temporary("empty.json"));
  }

  @Test
  public void readsAReportAsAnEditorSavesItAndRefusesOtherFiles() throws IOException {
    Path file = Scenes.temporary("edited.json");
    String report = "{\"device\": \"é\",\r\n\t\"figures\": {\"a\": %s}}";
    Files.writeString(file, report.formatted("{\"ms\": 25e-1}"), StandardCharsets.UTF_16);
    assertThat(Report.read(file).device()).isEqualTo("é");
    assertThat(Report.read(file).ms("a")).contains(2.5);
    Files.writeString(file, report.formatted("null"));
    assertThatThrownBy(() -> Report.read(file)).hasMessageContaining("no report");
    Files.writeString(file, report.formatted("{\"ms\": \"N/A\"}"));
    assertThatThrownBy(() -> Report.read(file)).hasMessageContainingAll("no report", "N/A");
    Files.write(file, new byte[5 << 20]);
    assertThatThrownBy(() -> Report.read(file)).hasMessageContaining("limit of 4 MiB");
  }

  @Test
  public void recordsFailuresAndWrongResults() {
    Figure timed = new Figure(1.0, null, null, null, null);
    Figure failed =
        Figure.of(
            () -> {
              throw new IllegalStateException("broken");
            });
    assertThat(failed.over(timed).ms()).isNull();
    assertThat(failed.isWrong()).isTrue();
    assertThat(
            Figure.of(
                    () -> {
                      throw new AbsentException("no driver");
                    })
                .isWrong())
        .isFalse();
    HostImage street = Scenes.street(TINY);
    assertThat(Check.ofImages(street, Scenes.blank(TINY, BGR8), 0.5).passed()).isFalse();
    assertThat(Check.ofFloats(new float[] {Float.NaN}, new float[] {1}, 1).passed()).isFalse();
    assertThat(HogCells.check(List.of(), List.of(new Detection(0, 0, 64, 128, 1, 1))).passed())
        .isFalse();
  }

  @Test
  public void ranksByTheBestRivalThatACellMeets() {
    String flood = "hog.detect/flood-raw/";
    Report report = new Report("a device");
    Map.of(
            WARP + "mat",
            4.0,
            WARP + "device",
            3.0,
            WARP + "opencv-cpu",
            8.0,
            WARP + "npp",
            1.0,
            flood + "1000-hits/device",
            1.0,
            flood + "100000-hits/device",
            400.0)
        .forEach((name, ms) -> report.add(name, new Figure(ms, 100L, null, null, null)));
    Ranking ranking = Ranking.of(new Matrix().cells(), report);
    assertThat(ranking.cells())
        .extracting(Ranking.Row::ratio)
        .containsExactly(3.0, 0.5, null, null);
    assertThat(ranking.growth())
        .containsExactly(
            new Ranking.Growth(flood + "*/device", "1000-hits", "100000-hits", 20, 1.0));
  }

  @Test
  public void callsEveryPublicOperation() throws Exception {
    Path classes = Path.of(Matrix.class.getResource("Matrix.class").toURI()).getParent();
    StringWriter listing = new StringWriter();
    try (Stream<Path> files = Files.list(classes)) {
      Stream<String> names = files.map(Path::toString).filter(name -> name.endsWith(".class"));
      ToolProvider.findFirst("javap")
          .orElseThrow()
          .run(
              new PrintWriter(listing),
              new PrintWriter(listing),
              Stream.concat(Stream.of("-v"), names).toArray(String[]::new));
    }
    String calls = listing.toString();
    Stream<String> operations =
        Stream.of(
                Warper.class,
                Warp.class,
                HogDetector.class,
                HogExtractor.class,
                DepthRegistration.class,
                DeviceTensor.class,
                Network.class,
                PoseEstimator.class,
                PoseDecoder.class,
                ImageFiles.class,
                Drawing.class)
            .flatMap(type -> Stream.of(type.getDeclaredMethods()))
            .filter(BenchmarksTest::isOperation)
            .map(it -> it.getDeclaringClass().getName().replace('.', '/') + "." + it.getName());
    assertThat(operations.filter(name -> !calls.contains(name + ":")).distinct()).isEmpty();
  }

  /** It takes an image, a blob or a tensor, or it makes a kind of warp. */
  private static boolean isOperation(Method method) {
    boolean takesData =
        Stream.of(method.getParameterTypes())
            .anyMatch(
                type ->
                    PixelImage.class.isAssignableFrom(type)
                        || DeviceData.class.isAssignableFrom(type));
    return Modifier.isPublic(method.getModifiers())
        && (takesData
            || (Modifier.isStatic(method.getModifiers()) && method.getReturnType() == Warp.class));
  }

  private static String run(int status, Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
    assertThat(Benchmarks.run(new Terminal(out, err, 0), words))
        .as("after %s", err)
        .isEqualTo(status);
    return out.toString();
  }
}
