package org.oclvision.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogGeometry;
import org.oclvision.hog.HogModel;
import org.oclvision.testing.FpgaEmulator;
import org.oclvision.testing.SharedData;

/** The files that snippets read from the current folder. */
final class FixtureFiles {
  private interface Writer {
    void write(Path file) throws IOException;
  }

  private static final Map<String, Writer> FILES =
      Map.of(
          "hog.yml",
          shared("hog/detectors/hog_people_default.yml"),
          "svm.yml",
          shared("hog/detectors/svm3_vehicle_40x40.yml"),
          "weights.txt",
          FixtureFiles::weights,
          "scoring.aocx",
          FixtureFiles::scoringBinary);

  private FixtureFiles() {}

  static void writeThoseNamedIn(String code) throws IOException {
    for (Map.Entry<String, Writer> file : FILES.entrySet()) {
      if (code.contains('"' + file.getKey() + '"')) {
        file.getValue().write(Path.of(file.getKey()));
      }
    }
  }

  private static Writer shared(String name) {
    return file -> Files.copy(SharedData.path(name), file);
  }

  private static void weights(Path file) throws IOException {
    HogGeometry fine = HogGeometry.builder().window(32, 32).cell(4, 4).build();
    Files.writeString(file, "0.5\n".repeat(fine.descriptorLength() + 1));
  }

  private static void scoringBinary(Path file) {
    AcceleratorOptions emulator = AcceleratorOptions.builder().device(FpgaEmulator.DEVICE).build();
    try (Accelerator gpu = Accelerator.open();
        Accelerator fpga = Accelerator.open(emulator);
        HogDetector detector = HogDetector.create(gpu, fpga, HogModel.people())) {
      detector.detect(HostImage.allocate(64, 128, PixelFormat.BGR8));
      fpga.usedPrograms().save(file);
    }
  }
}
