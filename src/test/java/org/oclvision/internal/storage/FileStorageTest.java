package org.oclvision.internal.storage;

import static org.oclvision.testing.TextFiles.assertRefused;
import static org.oclvision.testing.TextFiles.write;
import static org.testng.Assert.assertEquals;
import static org.testng.Assert.assertFalse;
import static org.testng.Assert.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TextFiles;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class FileStorageTest {
  private static final String YAML =
      """
      %YAML:1.0
      name: "left camera"
      width: 640.
      K: !!opencv-matrix
         rows: 2
         cols: 3
         dt: d
         data: [ 1., -2.5e-002, 3,
             4, 5, 6 ]
      criteria: { epsilon:1.0e-002, iterations:100 }
      views:
         -
            error: [ 0.5 ]
         - { error: [] }
      """;
  private static final String XML =
      """
      <?xml version="1.0"?>
      <opencv_storage>
      <name>"left camera"</name>
      <width>640.</width>
      <K type_id="opencv-matrix"><rows>2</rows><cols>3</cols><dt>d</dt>
        <data>
          1. -2.5e-002 3 <!-- second row -->
          4 5 6</data></K>
      <criteria><epsilon>1.0e-002</epsilon><iterations>100</iterations></criteria>
      <views><_><error>0.5</error></_><_><error/></_></views>
      </opencv_storage>
      """;

  @DataProvider
  public Object[] sameTree() {
    return new Object[] {
      YAML,
      YAML.replace("1.0\nname", "1.0\n---\nname"),
      YAML.replace("%YAML:1.0", "# plain").replace(" !!opencv-matrix", ""),
      YAML.replace("criteria", "...\n---\ncriteria"),
      YAML.replace(": ", ":\t").replace("]\n", "]\t\n\t\n\t# a note\n").replace("  4, ", "\t4,\t"),
      XML
    };
  }

  @Test(dataProvider = "sameTree")
  public void everySpellingGivesTheSameTree(String text) {
    for (Path file : TextFiles.asPeopleSave(text)) {
      StorageNode root = FileStorage.read(file);
      assertEquals(root.keys(), List.of("name", "width", "K", "criteria", "views"));
      assertEquals(root.get("name").text(), "left camera");
      assertEquals(root.get("width").integer(), 640);
      StorageNode.Matrix matrix = root.get("K").matrix();
      assertEquals(List.of(matrix.rows(), matrix.columns()), List.of(2, 3));
      assertEquals(matrix.values(), new double[] {1, -0.025, 3, 4, 5, 6});
      assertEquals(root.get("K").numbers(6), matrix.values());
      assertEquals(root.get("criteria").get("epsilon").number(), 0.01);
      assertEquals(root.get("criteria").get("iterations").integer(), 100);
      List<StorageNode> views = root.get("views").items();
      assertEquals(views.get(0).get("error").numbers(), new double[] {0.5});
      assertEquals(views.get(1).get("error").numbers(), new double[0]);
      assertFalse(root.find("height").isPresent());
    }
  }

  @Test
  public void aliasesAndMixedListsKeepTheirItems() {
    StorageNode root = FileStorage.read(write("a: &same [1, &two 2]\nb: *same\nc: [x, y z, *two]"));
    assertEquals(root.get("b").numbers(), new double[] {1, 2});
    assertEquals(
        root.get("c").items().stream().map(StorageNode::text).toList(), List.of("x", "y z", "2"));
  }

  @DataProvider
  public Object[][] badMatrices() {
    return new Object[][] {
      {YAML.replace("5, 6", "5"), "K: a 2x3 matrix cannot hold 5 numbers"},
      {YAML.replace("4, 5", "4, .Nan"), "K.data[4]: expected a finite number, found '.Nan'"},
      {YAML.replace("4, 5", "4, 1e999"), "K.data[4]: expected a finite number"},
      {YAML.replace("4, 5", "4, '', 5"), "K.data[4]: expected a finite number, found nothing"},
      {YAML.replace("rows: 2", "rows: 2.5"), "K.rows: expected a whole number, found '2.5'"},
      {YAML.replace("cols", "columns"), "K: 'cols' is missing"},
      {YAML.replace("dt: d", "rows: 3"), "line 7: 'rows' appears twice"},
      {YAML.replace("   cols", "\tcols"), "line 6: malformed YAML: indent with spaces"},
      {"a:\r\n  b: 1\r\n \tK: 2", "line 3: malformed YAML: indent with spaces"},
      {YAML.substring(0, YAML.indexOf("5, 6")), "malformed YAML"},
      {"K: 3", "K: expected named entries, found '3'"},
      {"K: !!binary |\n  MWQg", "Base64"},
      {"K: &loop [*loop]", "has no anchor"},
      {"K: " + "[".repeat(5000), "deeper than the limit"},
      {"K:\u00a01", "expected named entries, found 'K:<U+00A0>1'"},
      {" \n", "it is empty"},
      {"{\"K\": [1,\n2", "malformed JSON: End of input at line 2"},
      {"{\"K\": 1, \"K\": 2}", "'K' appears twice"},
      {"{} {}", "more follows the closing brace"},
      {"{\"K\": " + "[".repeat(5000), "deeper than the limit"},
      {XML.replace("-2.5e", "-2,5e"), "K.data[1]: expected a finite number, found '-2,5e-002'"},
      {XML.replace("</cols>", "</col>"), "line 5: malformed XML"},
      {XML.replace("<dt>d</dt>", "d"), "line 5: <K> mixes"},
      {XML.replace("<data>", "<data type_id=\"binary\">"), "Base64"},
      {XML + XML, "malformed XML"},
      {"<html></html>", "expected <opencv_storage>, found 'html'"},
      {"<opencv_storage>" + "<a>".repeat(5000), "deeper than the limit"},
      {"<opencv_storage>" + "<_/>".repeat(100_001), "limit of 100000 entries"},
      {"K: \"\\UFFFFFFFF\"", "malformed YAML"},
      {"<!DOCTYPE a [\u0001", "DOCTYPE"},
      {"{\"K\": {\"a\\nb\": 1, \"a\\nb\": 2}}", "'a<U+000A>b' appears twice"},
    };
  }

  @Test(dataProvider = "badMatrices")
  public void errorsNameTheFileAndThePlace(String text, String cause) {
    assertRefused(write(text), file -> FileStorage.read(file).get("K").matrix(), cause);
  }

  @Test
  public void anEmojiMayLieAcrossTheEndOfABuffer() {
    for (String start : List.of("#", "# ")) {
      Path file = write(start + "\ud83d\udcf7".repeat(20_000) + "\nwidth: 640");
      assertEquals(FileStorage.read(file).get("width").integer(), 640);
    }
  }

  @Test
  public void entitiesAreNeverExpanded() {
    String doctype = "<!DOCTYPE opencv_storage [<!ENTITY e SYSTEM '" + write("7").toUri() + "'>]>";
    assertRefused(
        write(doctype + "<opencv_storage><a>&e;</a></opencv_storage>"),
        FileStorage::read,
        "DOCTYPE");
  }

  @Test
  public void filesThatAreNotTextOrTooLargeAreRefused() throws IOException {
    Path file = write(new byte[] {0x1f, (byte) 0x8b, 8, 0}, ".yml.gz");
    assertRefused(file, FileStorage::read, "compressed");
    assertRefused(
        file.resolveSibling(file.getFileName() + ".absent"), FileStorage::read, "no such");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(FileStorage.MAX_BYTES + 1L);
    }
    assertRefused(file, FileStorage::read, "limit of 256 MiB");
  }

  @Test
  public void aListOfNumbersMayPassTheLimitOnEntries() {
    Path file = write("data: [" + "0.25, 0.5,\n  ".repeat(600_000) + "7]");
    double[] numbers = FileStorage.read(file).get("data").numbers(1_200_001);
    assertEquals(numbers[1_200_000], 7.0);
  }

  @Test
  public void realCalibrationsParse() throws IOException {
    Path folder = SharedData.path("depth/calib");
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(path -> path.toString().endsWith("ml")).toList()) {
        StorageNode root = FileStorage.read(file);
        for (String key : root.keys()) {
          assertTrue(key.equals("camera_name") || root.get(key).numbers().length > 0);
        }
      }
    }
    StorageNode ros = FileStorage.read(folder.resolve("ros_kinect1/calibration_depth.yaml"));
    assertEquals(ros.get("camera_matrix").numbers(9)[2], 317.39001517);
  }
}
