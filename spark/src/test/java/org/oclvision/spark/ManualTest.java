package org.oclvision.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.spark.Local.SPARK;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.oclvision.HostImage;
import org.oclvision.hog.Detection;
import org.oclvision.hog.HogSearch;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TempFolder;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

/** Compiles and runs the Java and the Scala of docs/spark.md. */
public class ManualTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  /** On the class path already, where Spark's tasks and encoders look. */
  private static final String CLASSES =
      SharedData.checkout().resolve("spark/target/test-classes").toString();

  private static final String JAVA_PROGRAM =
      """
      package manual;
      import static org.apache.spark.sql.functions.*;
      import org.apache.spark.sql.*;
      import org.oclvision.hog.*;
      import org.oclvision.pose.*;
      import org.oclvision.spark.*;
      import org.oclvision.warp.*;
      public class Snippets {
        public static Object run(SparkSession spark, String photos, String models, String output) {
          %s
          return java.util.List.of(boxes, failed, poses, small, inSmall);
        }
      }
      """;

  private TempFolder folder;
  private Path photos;
  private Path street;

  @BeforeClass
  public void writeFiles() throws IOException {
    folder = new TempFolder();
    photos = Files.createDirectory(folder.resolve("photos"));
    street = Files.write(photos.resolve("street.jpg"), Samples.street(150, "jpg"));
    Files.writeString(photos.resolve("text.jpg"), "Not found");
    Samples.writePoseModel(folder.path());
  }

  @AfterClass
  public void deleteFiles() {
    folder.close();
  }

  @Test
  @SuppressWarnings("unchecked")
  public void java() throws Exception {
    Path source =
        Files.writeString(folder.resolve("Snippets.java"), JAVA_PROGRAM.formatted(blocks("java")));
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(
            javac.run(
                System.out,
                System.err,
                "-proc:none",
                "-cp",
                CLASS_PATH,
                "-d",
                CLASSES,
                "" + source))
        .isZero();
    List<Dataset<Row>> tables =
        (List<Dataset<Row>>)
            Class.forName("manual.Snippets")
                .getMethod("run", SparkSession.class, String.class, String.class, String.class)
                .invoke(
                    null, SPARK, "" + photos, "" + folder.path(), "" + folder.resolve("output"));

    assertThat(tables.get(0).select("box.score").collectAsList())
        .map(row -> row.getDouble(0))
        .isNotEmpty()
        .isEqualTo(people().stream().map(Detection::score).toList());
    assertThat(tables.get(1).collectAsList().toString())
        .endsWith("text.jpg,it is not an image in a known format]]");
    Local.assertSamePeople(ofStreet(tables.get(2), "pose"), street);
    Row small = ofStreet(tables.get(3), "small");
    Local.assertSameWarp(small, street, Warp.resize(640, 360).interpolation(Interpolation.AREA));
    Local.assertSameDetections(
        ofStreet(tables.get(4), "hog"),
        Files.write(folder.resolve("small.png"), small.<byte[]>getAs("content")),
        HogSearch.builder().scale(1.1).threshold(0.3).build());
  }

  @Test
  public void scala() throws Exception {
    Path source =
        Files.writeString(folder.resolve("People.scala"), "package manual\n" + blocks("scala"));
    String[] arguments = {"-Werror", "-classpath", CLASS_PATH, "-d", CLASSES, "" + source};
    assertThat(new scala.tools.nsc.MainClass().process(arguments)).isTrue();
    Dataset<?> counts =
        (Dataset<?>)
            Class.forName("manual.People")
                .getMethod("count", SparkSession.class, String.class)
                .invoke(null, SPARK, "" + photos);
    long expected = people().stream().filter(box -> box.score() > 0.5).count();
    assertThat(expected).isPositive();
    assertThat(counts.collectAsList().toString())
        .isEqualTo("[(file:%s,%s)]".formatted(street, expected));
  }

  private List<Detection> people() {
    HostImage image = ImageFiles.read8Bit(street);
    return Local.DETECTOR.detect(image);
  }

  private static Row ofStreet(Dataset<Row> table, String column) {
    return table.where("path like '%street.jpg'").first().getAs(column);
  }

  private static String blocks(String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Files.readString(SharedData.checkout().resolve("docs/spark.md")))
        .results()
        .map(block -> block.group(1))
        .collect(Collectors.joining());
  }
}
