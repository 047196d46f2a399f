package org.oclvision.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.LongStream;
import org.apache.spark.sql.Row;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TempFolder;
import org.testng.annotations.Test;

/** The finished jar under spark-submit, with two executor JVMs. */
public class ClusterTest {
  private static final int ROWS = ClusterJob.PARTITIONS * ClusterJob.ROWS_EACH;
  private static final Path BUILD = SharedData.checkout().resolve("spark");

  @Test
  public void aKilledExecutorLosesAndDoublesNothing() throws Exception {
    try (TempFolder folder = new TempFolder()) {
      Path images = Files.createDirectory(folder.resolve("images"));
      for (int id = 0; id < ROWS; id++) {
        byte[] file = Samples.street(id, id % 2 == 0 ? "jpg" : "png");
        if (id != 20) {
          Files.write(images.resolve("" + id), id % 7 == 3 ? Samples.firstHalf(file) : file);
        }
      }
      Samples.writePoseModel(folder.path());

      String driverLog = submit(folder);

      List<Row> rows = read(folder.resolve("results"));
      assertThat(rows.stream().map(row -> row.<Long>getAs("id")))
          .containsExactlyElementsOf(LongStream.range(0, ROWS).boxed().toList());
      for (Row row : rows) {
        Path file = Path.of(row.<String>getAs("path"));
        Local.assertSameDetections(row.getAs("hog"), file, Samples.SEARCH);
        Local.assertSamePeople(row.getAs("pose"), file);
        Local.assertSameWarp(row.getAs("warp"), file, Samples.WARP);
      }
      assertThat(rows).filteredOn(row -> Local.error(row.getAs("hog")) != null).hasSize(5);
      // Its first partition was committed; the half of its second was not.
      assertThat(rows)
          .filteredOn(row -> row.getAs("executor").equals("0"))
          .hasSize(ClusterJob.ROWS_EACH);
      assertThat(driverLog).contains("ExecutorLostFailure (executor 0");
      assertThat(read(folder.resolve("again")))
          .extracting(row -> row.<Row>getAs("hog"))
          .containsExactly(rows.get(0).getAs("hog"), rows.get(1).getAs("hog"));

      for (int id = 0; id < 2; id++) {
        String log = Files.readString(folder.resolve("executor-" + id + ".log"));
        assertThat(matches(log, "opened device (\\d+)"))
            .hasSize(1)
            .isEqualTo(matches(driverLog, "executor " + id + " is given device (\\d+)"));
        assertThat(matches(log, "built (\\w+)\\["))
            .containsExactly("Detector", "Estimator", "Transformation");
      }
    }
  }

  private static String submit(TempFolder folder) throws IOException, InterruptedException {
    String application = folder.resolve("application.jar").toString();
    String classes = BUILD.resolve("target/test-classes").toString();
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cf", application, "-C", classes, ".");
    Path log = folder.resolve("driver.log");
    Process driver =
        SparkProcess.start(
            Files.readString(BUILD.resolve("runtime/target/classpath.txt")),
            log,
            "org.apache.spark.deploy.SparkSubmit",
            "--conf=spark.ui.enabled=false",
            "--conf=spark.driver.host=127.0.0.1",
            "--conf=spark.driver.bindAddress=127.0.0.1",
            "--class=" + ClusterJob.class.getName(),
            "--jars=" + BUILD.resolve("target/oclvision-spark.jar"),
            application,
            folder.path().toString());
    boolean ended = driver.waitFor(10, TimeUnit.MINUTES);
    driver.descendants().forEach(ProcessHandle::destroyForcibly);
    driver.destroyForcibly();
    for (String name : List.of("driver.log", "executor-0.log", "executor-1.log")) {
      if (Files.exists(folder.resolve(name))) {
        Files.write(BUILD.resolve("target/" + name), Files.readAllBytes(folder.resolve(name)));
      }
    }
    assertThat(ended && driver.exitValue() == 0)
        .as("the job succeeds; its logs are in %s", BUILD.resolve("target"))
        .isTrue();
    return Files.readString(log);
  }

  private static List<Row> read(Path results) {
    return Local.SPARK.read().parquet(results.toString()).orderBy("id").collectAsList();
  }

  private static List<String> matches(String log, String pattern) {
    return Pattern.compile(pattern).matcher(log).results().map(it -> it.group(1)).toList();
  }
}
