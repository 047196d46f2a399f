package org.oclvision.hog;

import static org.oclvision.testing.TextFiles.assertRefused;
import static org.oclvision.testing.TextFiles.write;
import static org.testng.Assert.assertEquals;

import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencv.global.opencv_ml;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Size;
import org.bytedeco.opencv.opencv_ml.SVM;
import org.bytedeco.opencv.opencv_objdetect.HOGDescriptor;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.opencv.internal.HeadlessOpenCv;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TextFiles;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class DetectorFileTest {
  private static final HogGeometry TINY =
      HogGeometry.builder().window(8, 8).block(8, 8).bins(3).build();
  private static final HogModel TINY_MODEL = HogModel.of(TINY, new float[] {0.5f, -1, 2, -3});
  private static final String DESCRIPTOR =
      """
      %YAML:1.0
      tiny: !!opencv-object-detector-hog
         winSize: [ 8, 8 ]
         blockSize: [ 8, 8 ]
         blockStride: [ 8, 8 ]
         cellSize: [ 8, 8 ]
         nbins: 3
         derivAperture: 1
         winSigma: -1.
         histogramNormType: 0
         L2HysThreshold: 2.0000000000000001e-001
         gammaCorrection: 1
         nlevels: 64
         SVMDetector: [ 0.5, -1., 2., -3. ]
      """;
  private static final String OLD_SVM =
      """
      %YAML:1.0
      my_svm: !!opencv-ml-svm
         svm_type: C_SVC
         kernel: { type:LINEAR }
         var_count: 3
         class_labels: !!opencv-matrix
            rows: 1
            cols: 2
            dt: i
            data: [ -1, 1 ]
         support_vectors:
            - [ 1., 0., 4. ]
            - [ 9., 9., 9. ]
            - [ 0., 0.5, 0. ]
         decision_functions:
            -
               sv_count: 2
               rho: -3.
               alpha: [ 2., -0.5 ]
               index: [ 2, 0 ]
      """;

  @BeforeClass
  public void loadOpenCv() {
    HeadlessOpenCv.loadHog();
  }

  @DataProvider
  public Object[] tinyModels() {
    return new Object[] {
      DESCRIPTOR,
      DESCRIPTOR.replace("gammaCorrection: 1", "gammaCorrection: True"),
      OLD_SVM,
      OLD_SVM.replace("-1, 1", "1, 2"),
      "0.5\n-1\n2\n-3\n",
      "# trained: today\n5e-1\t-1 +2.0 -3 # bias\n",
      "{0.5f, -1.f,\n 2.f, -3.f,};",
      "[[.5],[-1],[2],[-3]]",
      "\"0.5\";\"-1\";\"2\";\"-3\";;\n;;;;\n"
    };
  }

  @Test(dataProvider = "tinyModels")
  public void everySpellingGivesTheSameModel(String text) {
    for (Path file : TextFiles.asPeopleSave(text)) {
      assertSameModel(HogModel.read(file, TINY), TINY_MODEL);
    }
  }

  @DataProvider
  public Object[][] badFiles() {
    return new Object[][] {
      {DESCRIPTOR.replace("Aperture: 1", "Aperture: 3"), "tiny.derivAperture: 3 would have no"},
      {DESCRIPTOR.replace("Type: 0", "Type: 1"), "tiny.histogramNormType: 1 would have no"},
      {DESCRIPTOR.replace("nlevels: 64", "nlevels: 0"), "tiny.nlevels: expected 1 or more"},
      {DESCRIPTOR.replace("nbins: 3", "nbins: 9"), "takes 9 weights"},
      {DESCRIPTOR.replace("cellSize: [ 8", "cellSize: [ 3"), "cells of 3x8 do not tile"},
      {DESCRIPTOR.replace("cellSize: [ 8,", "cellSize: ["), "tiny.cellSize: expected a positive"},
      {DESCRIPTOR.replace("SVMDetector", "other"), "before setSVMDetector"},
      {DESCRIPTOR.replace("gammaCorrection", "gamma"), "'gammaCorrection' is missing"},
      {DESCRIPTOR.replace("Correction: 1", "Correction: 2"), "expected 0 or 1"},
      {DESCRIPTOR.replace("Correction: 1", "Correction: 0"), "gamma is false, not true"},
      {OLD_SVM.replace("LINEAR", "RBF"), "only a LINEAR SVM can be a detector, not 'RBF'"},
      {OLD_SVM.replace("cols: 2", "cols: 3").replace("-1, 1", "0, 1, 2"), "has 3 classes"},
      {OLD_SVM.replace("C_SVC", "OTHER"), "unknown kind of SVM 'OTHER'"},
      {OLD_SVM.replace("2, 0 ]", "3, 0 ]"), "names none of the 3 support vectors"},
      {OLD_SVM.replace("index", "other"), "alpha: expected 3 numbers, found 2"},
      {OLD_SVM.replace("0.5, 0. ]", "0.5 ]"), "support_vectors[2]: expected 3 numbers"},
      {OLD_SVM + "   var_idx: [ 0, 2, 5 ]", "a part of the descriptor"},
      {OLD_SVM.replace("count: 3", "count: 2").replaceAll(", \\d\\. ]", " ]"), "file's 2 weights"},
      {"cascade: { stageType: BOOST }", "neither a HOGDescriptor"},
      {"weight\n0.5\n-1\n2", "line 1: expected a finite number, found 'weight'"},
      {"0.5\nnan\n2", "line 2: expected a finite number"},
      {"0.5 1e60 2", "index 1 is Infinity"},
      {"0,5\n1,25", "'0,5' may have a decimal comma"},
      {"0.5,,2,-3", "a value is missing"},
      {",0.5,2,-3", "a value is missing before"},
      {"0.5\n#N/A\n2\n-3", "line 2: expected a finite number, found '#N/A'"},
      {"0.5\n2\n#DIV/0!\n-3", "line 3: expected a finite number"},
      {"0.5, (1.5), 2", "'(1.5)' may be negative"},
      {"36\n" + "0.5\n".repeat(36), "looks like a count"},
      {"\"\"\n-1\n2\n-3", "line 1: expected one plain number, found \"\""},
      {"0.5,\"1,500.5\",2", "expected one plain number, found \"1,500.5\""},
      {"0.5 1", "takes 3 weights"},
      {"# nothing\n", "it is empty"},
    };
  }

  @Test(dataProvider = "badFiles")
  public void badFilesNameTheCause(String text, String cause) {
    assertRefused(write(text), file -> HogModel.read(file, TINY), cause);
  }

  @Test
  public void aWindowIsNeverGuessedOrOverridden() {
    Path list = write("0.5\n".repeat(3780));
    assertRefused(list, HogModel::read, "3780 values fit 64x128, 128x64");
    HogModel wide = HogModel.read(list, new Extent(128, 64));
    assertEquals(wide.geometry(), HogGeometry.builder().window(128, 64).build());
    assertEquals(wide.bias(), 0.0);

    Path complete = write(DESCRIPTOR);
    assertSameModel(HogModel.read(complete, new Extent(8, 8)), TINY_MODEL);
    assertRefused(complete, file -> HogModel.read(file, new Extent(16, 8)), "is 8x8, not 16x8");
  }

  @Test
  public void readsWhatHogDescriptorSaves() {
    HogGeometry geometry =
        new HogGeometry(
            new Extent(20, 30),
            new Extent(12, 18),
            new Extent(4, 6),
            new Extent(6, 9),
            7,
            true,
            false,
            2.5,
            0.3);
    float[] values = noise(new Random(1), geometry.descriptorLength() + 1);
    try (PointerScope unused = new PointerScope()) {
      HOGDescriptor hog =
          new HOGDescriptor(
              new Size(20, 30),
              new Size(12, 18),
              new Size(4, 6),
              new Size(6, 9),
              7,
              1,
              2.5,
              0,
              0.3,
              false,
              11,
              true);
      hog.setSVMDetector(new Mat(values));
      for (String suffix : List.of(".yml", ".xml")) {
        Path file = write(new byte[0], suffix);
        hog.save(file.toString());
        assertSameModel(HogModel.read(file), HogModel.of(geometry, values, 11));
      }
    }
  }

  @DataProvider
  public Object[][] classifiers() {
    return new Object[][] {
      {SVM.C_SVC, -1, 1, ".yml"},
      {SVM.C_SVC, 0, 1, ".xml"},
      {SVM.C_SVC, 3, 7, ".json"},
      {SVM.NU_SVC, -1, 1, ".xml"},
      {SVM.EPS_SVR, -1, 1, ".yml"},
      {SVM.NU_SVR, -1, 1, ".xml"},
      {SVM.ONE_CLASS, 0, 1, ".yml"},
    };
  }

  @Test(dataProvider = "classifiers")
  public void scoresAgreeWithTheTrainedSvm(int kind, int background, int object, String suffix) {
    Random random = new Random(2);
    int count = 60;
    float[] samples = noise(random, count * 3);
    int[] labels = new int[count];
    float[] targets = new float[count];
    for (int i = 0; i < count; i++) {
      labels[i] = samples[3 * i] - samples[3 * i + 2] > 0.3 ? object : background;
      targets[i] = labels[i];
    }
    boolean regression = kind == SVM.EPS_SVR || kind == SVM.NU_SVR;
    try (PointerScope unused = new PointerScope()) {
      SVM svm = SVM.create();
      svm.setType(kind);
      svm.setKernel(SVM.LINEAR);
      svm.setNu(0.3);
      svm.setP(0.1);
      Mat rows = new Mat(samples).reshape(1, count);
      Mat answers = (regression ? new Mat(targets) : new Mat(labels)).reshape(1, count);
      svm.train(rows, opencv_ml.ROW_SAMPLE, answers);
      Path file = write(new byte[0], suffix);
      svm.save(file.toString());
      Mat results = new Mat();
      svm.predict(rows, results, 0);
      FloatBuffer predicted = results.createBuffer();

      HogModel model = HogModel.read(file, TINY);
      for (int i = 0; i < count; i++) {
        double score = model.bias();
        for (int j = 0; j < 3; j++) {
          score += model.weights()[j] * samples[3 * i + j];
        }
        if (regression) {
          assertEquals(score, predicted.get(i), 1e-5);
        } else {
          assertEquals(score > 0 ? object : background, (int) predicted.get(i));
        }
      }
    }
  }

  @Test
  public void realDetectorsLoad() {
    Path folder = SharedData.path("hog/detectors");
    assertSameModel(HogModel.read(folder.resolve("hog_people_default.yml")), HogModel.people());
    assertSameModel(HogModel.read(folder.resolve("hog_people_daimler.xml")), HogModel.daimler());
    assertSameModel(
        HogModel.read(folder.resolve("svm2_people_64x128.xml"), new Extent(64, 128)),
        HogModel.read(folder.resolve("floats_people_64x128.txt"), new Extent(64, 128)));
    Path vehicles = folder.resolve("svm3_vehicle_40x40.yml");
    assertRefused(vehicles, HogModel::read, "576 weights fit 40x40");
    HogModel model = HogModel.read(vehicles, new Extent(40, 40));
    assertEquals(model.weights()[0], -3.72271091e-2, 1e-8);
    assertEquals(model.bias(), -0.94880522, 1e-7);
  }

  private static float[] noise(Random random, int count) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return values;
  }

  private static void assertSameModel(HogModel actual, HogModel expected) {
    assertEquals(actual.geometry(), expected.geometry());
    assertEquals(actual.weights(), expected.weights());
    assertEquals(actual.bias(), expected.bias());
    assertEquals(actual.levels(), expected.levels());
  }
}
