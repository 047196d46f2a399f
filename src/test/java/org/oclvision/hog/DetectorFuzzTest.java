package org.oclvision.hog;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.oclvision.testing.Fuzzer;
import org.testng.annotations.Test;

public class DetectorFuzzTest {
  private static final HogGeometry TINY =
      HogGeometry.builder().window(8, 8).block(8, 8).bins(3).build();

  private static final String XML =
      """
      <?xml version="1.0"?>
      <opencv_storage><!-- a comment --><tiny type_id="opencv-object-detector-hog">
      <winSize>8 8</winSize><blockSize>8 8</blockSize><blockStride><_>8</_><_>8</_></blockStride>
      <cellSize>8 8</cellSize><nbins>3</nbins><winSigma>-1.</winSigma>
      <L2HysThreshold>0.2</L2HysThreshold><gammaCorrection>"1"</gammaCorrection>
      <SVMDetector><![CDATA[0.5 -1.]]> &#50; -3.</SVMDetector></tiny></opencv_storage>
      """;

  private static final String SVM =
      """
      {"svm": {"svmType": "EPS_SVR", "kernel": {"type": "LINEAR"}, "var_count": 3,
        "support_vectors": [%s, %s],
        "decision_functions": [{"sv_count": 2, "rho": 3, "alpha": [1, 1]}]}}
      """;

  public static void fuzzerTestOneInput(byte[] data) {
    Path file = Fuzzer.write("detector", data);
    Fuzzer.readsOrRefuses(
        () -> {
          DetectorFile detector = DetectorFile.read(file);
          Fuzzer.readsOrRefuses(() -> detector.model(TINY));
          detector.model();
        });
  }

  @Test(groups = {"slow", "fuzz"})
  public void onlyOurExceptionsComeOut() throws Exception {
    List<String> seeds = new ArrayList<>();
    for (Object text : new DetectorFileTest().tinyModels()) {
      seeds.add((String) text);
    }
    seeds.add(XML);
    seeds.add(SVM.formatted("[0.5, -1, 2]", "[0, 0, 0]"));
    seeds.add("---\n" + SVM.formatted("&v [0.25, \"\\u002d.5\", 1]", "*v"));
    Fuzzer.run(DetectorFuzzTest.class, Fuzzer.utf8(seeds), 5_000);
  }
}
