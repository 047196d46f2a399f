package org.oclvision.hog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.oclvision.hog.OpenCvHog.assertSameBoxes;
import static org.oclvision.hog.OpenCvHog.assertSameDescriptors;
import static org.oclvision.testing.Refusals.badFile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.bytedeco.opencv.global.opencv_imgcodecs;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.ComputeProgram;
import org.oclvision.DeviceKind;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.ProgramBuildException;
import org.oclvision.testing.FpgaEmulator;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TempFolder;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

/** HOG on Intel's FPGA emulator: compiled in one JVM, and loaded in others that may not compile. */
@Test(groups = "slow")
public class HogFpgaTest {
  private static final HogModel PEOPLE = HogModel.people();
  private static final HostImage WINDOW = HogScenes.textured(64, 128, PixelFormat.BGR8, 1);

  private TempFolder folder;

  @BeforeClass(groups = "slow")
  public void compile() {
    folder = new TempFolder();
    inChild("compile", "");
  }

  @AfterClass(groups = "slow", alwaysRun = true)
  public void delete() {
    if (folder != null) {
      folder.close();
    }
  }

  public void bothArrangementsMatchOpenCv() {
    inChild("generated", "");
  }

  public void bothFindOpenCvsPeopleInAPhoto() {
    inChild("photo", SharedData.path("hog/people/coco_252219.jpg").toString());
  }

  public void aVendorsFileThatDoesNotFitIsRefusedWithTheReason() {
    inChild("refuse", "");
  }

  private void inChild(String step, String photo) {
    FpgaEmulator.jvm(Child.class).run(step, folder.path().toString(), photo);
  }

  static final class Child {
    private final Path folder;

    private Child(Path folder) {
      this.folder = folder;
    }

    public static void main(String[] arguments) throws IOException {
      Child child = new Child(Path.of(arguments[1]));
      switch (arguments[0]) {
        case "compile" -> child.compile();
        case "generated" -> child.detectInGeneratedImages();
        case "photo" -> child.detectIn(Path.of(arguments[2]));
        default -> child.refuse();
      }
    }

    private void compile() throws IOException {
      try (Accelerator fpga = Accelerator.open(emulator().withoutCompiler().build())) {
        assertThat(fpga.device().kind()).isEqualTo(DeviceKind.FPGA);
        assertThatExceptionOfType(ProgramBuildException.class)
            .isThrownBy(() -> HogDetector.create(fpga, fpga, PEOPLE));
        Path source = fpga.usedPrograms().writeSources(folder).get(0);
        String text = Files.readString(source);
        compileOffline(text, "scoring.aocx");
        compileOffline(
            text.replaceFirst("(oclvision_hog_scoring_)\\w{12}", "$1" + "0".repeat(12)),
            "old.aocx");
      }
      try (Accelerator fpga = Accelerator.open(emulator().withoutCompiler().build())) {
        assertThatExceptionOfType(ProgramBuildException.class)
            .isThrownBy(() -> HogDetector.create(fpga, PEOPLE).detect(WINDOW));
        fpga.usedPrograms().save(folder.resolve("hog.bin"));
      }
    }

    /** Stands in for aoc, with its macro: the driver's own ELF file, with no header of ours. */
    private void compileOffline(String source, String name) throws IOException {
      Path file = folder.resolve(name);
      try (Accelerator fpga = Accelerator.open(emulator().build());
          ComputeProgram program = fpga.compile(source, "-DINTELFPGA_CL")) {
        program.save(file);
      }
      byte[] saved = Files.readAllBytes(file);
      int start = new String(saved, ISO_8859_1).indexOf("\177ELF");
      Files.write(file, Arrays.copyOfRange(saved, start, saved.length - Integer.BYTES));
    }

    private void detectInGeneratedImages() {
      try (Accelerator whole = loading("hog.bin");
          Accelerator scoring = loading("scoring.aocx")) {
        detectors(whole, scoring).forEach(HogScoringDeviceTest::assertMatchesOpenCv);
        assertSameDescriptors(
            HogExtractor.create(whole, PEOPLE.geometry()).describe(WINDOW),
            new OpenCvHog(PEOPLE).describe(WINDOW, Windows.all()));
      }
    }

    private void detectIn(Path file) {
      HostImage photo = HogScenes.photo(file, opencv_imgcodecs.IMREAD_COLOR);
      List<Detection> people = new OpenCvHog(PEOPLE).detect(photo, HogSearch.defaults(), 2, false);
      assertThat(people).isNotEmpty();
      try (Accelerator whole = loading("hog.bin");
          Accelerator scoring = loading("scoring.aocx")) {
        detectors(whole, scoring).forEach(each -> assertSameBoxes(each.detect(photo), people, 0));
      }
    }

    private static List<HogDetector> detectors(Accelerator whole, Accelerator scoring) {
      return List.of(
          HogDetector.create(whole, PEOPLE),
          HogDetector.create(TestDevices.best(), scoring, PEOPLE));
    }

    private void refuse() throws IOException {
      try (Accelerator scoring = loading("scoring.aocx");
          Accelerator old = loading("old.aocx")) {
        badFile(() -> HogDetector.create(old, old, PEOPLE), "another version");
        badFile(() -> HogDetector.create(scoring, scoring, HogModel.daimler()), "another geometry");
        badFile(() -> HogDetector.create(scoring, PEOPLE).detect(WINDOW), "lacks hog/hog.cl");
      }
      byte[] whole = Files.readAllBytes(folder.resolve("scoring.aocx"));
      Files.write(folder.resolve("cut.aocx"), Arrays.copyOf(whole, whole.length / 2));
      badFile(() -> loading("cut.aocx"), "damaged");
      badFile(() -> elsewhere("hog.bin"), "built for Intel(R) FPGA Emulation Device");
      badFile(() -> elsewhere("scoring.aocx"), "another device");
    }

    private Accelerator loading(String name) {
      return Accelerator.open(emulator().binary(folder.resolve(name)).build());
    }

    private void elsewhere(String name) {
      Accelerator.open(AcceleratorOptions.builder().binary(folder.resolve(name)).build()).close();
    }

    private static AcceleratorOptions.Builder emulator() {
      return AcceleratorOptions.builder().device(FpgaEmulator.DEVICE);
    }
  }
}
