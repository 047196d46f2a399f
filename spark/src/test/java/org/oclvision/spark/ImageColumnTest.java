package org.oclvision.spark;

import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;
import static org.oclvision.spark.Local.SPARK;
import static org.oclvision.testing.TestImages.noise;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.hog.HogModel;
import org.oclvision.opencv.ImageBytes;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TempFolder;
import org.oclvision.warp.Border;
import org.oclvision.warp.Warp;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

public class ImageColumnTest {
  private static final List<String> GOOD =
      List.of("a b%20[1].jpg", "_DSC0001.JPG", "inner/12:30.png", "grey16.png");

  private TempFolder folder;

  @BeforeClass
  public void writeFiles() throws IOException {
    folder = new TempFolder();
    Files.createDirectory(folder.resolve("inner"));
    byte[] jpeg = Samples.street(0, "jpg");
    byte[] png = Samples.street(1, "png");
    write(GOOD.get(0), jpeg);
    write(GOOD.get(1), Samples.street(2, "jpg"));
    write(GOOD.get(2), png);
    write(GOOD.get(3), ImageBytes.encode(noise(90, 150, PixelFormat.GRAY16, 1), "png"));
    write(".DS_Store", jpeg);
    write("cut.jpg", Samples.firstHalf(jpeg));
    write("empty.jpg", new byte[0]);
    write("text.jpg", "Not found".getBytes());
    write("huge.png", ByteBuffer.wrap(png.clone()).putInt(16, 20_000).putInt(20, 20_000).array());
    png[png.length / 2] ^= 1;
    write("damaged.png", png);
  }

  @AfterClass
  public void deleteFiles() {
    folder.close();
  }

  @Test
  public void everyFileGivesOneRow() {
    Dataset<Row> listed = ImageFolders.list(SPARK, folder.path().toString());
    Dataset<Row> paths = listed.union(paths(at("missing.jpg"), at("inner"), "", "nosuch:/a", null));
    Map<String, String> errors = new HashMap<>();
    List<Row> rows =
        ImageColumn.of(paths, "path").detect(HogModel.people(), Samples.SEARCH).collectAsList();
    assertThat(rows.stream().map(row -> row.getString(0)).toList())
        .isEqualTo(paths.as(Encoders.STRING()).collectAsList());
    for (Row row : rows) {
      String name = String.valueOf(row.getString(0)).replaceFirst(".*" + folder.path() + "/", "");
      if (GOOD.contains(name)) {
        Local.assertSameDetections(row.getStruct(1), folder.resolve(name), Samples.SEARCH);
        assertThat(Local.list(row.getStruct(1), "detections").isEmpty())
            .isEqualTo(name.contains("grey"));
      } else {
        errors.put(name, Local.error(row.getStruct(1)));
      }
    }
    assertThat(rows).hasSize(GOOD.size() + errors.size());
    assertThat(errors.remove("damaged.png")).contains("damaged");
    assertThat(errors.remove("")).startsWith("it is not a path");
    assertThat(errors)
        .containsOnly(
            entry("cut.jpg", "the file is cut off"),
            entry("empty.jpg", "the file is empty"),
            entry("text.jpg", "it is not an image in a known format"),
            entry("huge.png", "the image has 400000000 pixels, past the limit of 67108864"),
            entry("missing.jpg", "no such file"),
            entry("inner", "it is a folder"),
            entry("nosuch:/a", "No FileSystem for scheme \"nosuch\""),
            entry("null", "the value is null"));
  }

  @Test
  public void binaryFilesKeepTheirColumnsAndAgreeWithTheirPaths() {
    Dataset<Row> files =
        SPARK
            .read()
            .format("binaryFile")
            .option("pathGlobFilter", "*.{jpg,JPG}")
            .load(folder.path().toString())
            .selectExpr("*", "map('k', array(1.5, null)) as `a.b`", "date'2020-02-29' as day");
    Dataset<Row> found = ImageColumn.of(files, "content").detect(HogModel.people());
    found = ImageColumn.of(found, "path").into("byPath").detect(HogModel.people());
    assertThat(found.drop("hog", "byPath").schema()).isEqualTo(files.schema());
    // Spark's source has passed over empty.jpg and _DSC0001.JPG.
    assertThat(found.drop("hog", "byPath").collectAsList())
        .hasSize(3)
        .isEqualTo(files.collectAsList());
    assertThat(found.collectAsList())
        .allSatisfy(row -> assertThat(row.<Object>getAs("hog")).isEqualTo(row.getAs("byPath")));
  }

  @Test
  public void awkwardPhotosHaveTheCommandLinesPixels() {
    Dataset<Row> files = ImageFolders.list(SPARK, SharedData.path("hog/awkward").toString());
    List<Row> rows =
        ImageColumn.of(files, "path").detect(HogModel.people(), Samples.SEARCH).collectAsList();
    assertThat(rows).isNotEmpty();
    for (Row row : rows) {
      Path file = Path.of(row.getString(0).substring("file:".length()));
      Local.assertSameDetections(row.getStruct(1), file, Samples.SEARCH);
    }
  }

  @Test
  public void warpsKeepTheDepthAndTakeMaps() {
    HostImage x = HostImage.of(new float[] {3.5f, 70, 11.25f, 8}, 2, 2, PixelFormat.GRAY_FLOAT);
    HostImage y = HostImage.of(new float[] {9, 40.5f, 100, 0}, 2, 2, PixelFormat.GRAY_FLOAT);
    Warp warp = Warp.remap(x, y);
    Row result = ImageColumn.of(paths(at("grey16.png")), "path").warp(warp, "tif").first();
    Local.assertSameWarp(result.getStruct(1), folder.resolve("grey16.png"), warp);
  }

  @Test
  public void whatDoesNotSuitOneImageIsItsError() {
    ImageColumn grey = ImageColumn.of(paths(at("grey16.png")), "path");
    assertThat(errorOf(grey.warp(Samples.WARP.border(Border.constant(1, 2, 3)))))
        .contains("does not fit GRAY");
    assertThat(errorOf(grey.warp(Samples.WARP, "jpg"))).startsWith(".jpg cannot hold 16-bit");
    assertThat(errorOf(grey.warp(Warp.resize(10_000, 10_000))))
        .isEqualTo("the result would have 100000000 pixels, past the limit of 67108864");
    assertThat(errorOf(grey.maxPixels(13_499).detect(HogModel.people()))).contains("13500 pixels");
    assertThat(errorOf(grey.maxPixels(13_500).detect(HogModel.people()))).isNull();
    assertThat(errorOf(grey.maxFileBytes(100).detect(HogModel.people()))).contains("100 bytes");
    ImageColumn bytes = ImageColumn.of(SPARK.range(1), lit(new byte[101])).maxFileBytes(100);
    assertThat(errorOf(bytes.detect(HogModel.people()))).contains("100 bytes");
  }

  @Test
  public void mistakesAreRefusedBeforeAnyJob() {
    ImageColumn images = ImageColumn.of(paths("a"), "path");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ImageColumn.of(SPARK.range(1), "id"))
        .withMessageContaining("is bigint");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> images.into("PATH").detect(HogModel.people()))
        .withMessageContaining("already a column");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> images.warp(Samples.WARP, "heic"))
        .withMessageContaining("no format \"heic\"");
    assertThatIllegalArgumentException().isThrownBy(() -> images.maxPixels(0));
    assertThatIllegalArgumentException().isThrownBy(() -> images.maxFileBytes(Integer.MAX_VALUE));
  }

  static Dataset<Row> paths(String... paths) {
    return SPARK.createDataset(Arrays.asList(paths), Encoders.STRING()).toDF("path");
  }

  private static String errorOf(Dataset<Row> rows) {
    return Local.error(rows.first().getStruct(1));
  }

  private String at(String name) {
    return folder.resolve(name).toString();
  }

  private void write(String name, byte[] bytes) throws IOException {
    Files.write(folder.resolve(name), bytes);
  }
}
