package org.oclvision.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.testing.Refusals.badFile;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.oclvision.Schedule;
import org.oclvision.internal.launch.Parameter;
import org.oclvision.testing.Fuzzer;
import org.oclvision.testing.TempFolder;
import org.oclvision.testing.TextFiles;
import org.testng.annotations.Test;

/** Nothing here reaches a driver. */
public class ProgramFuzzTest {
  private static final Path FILE = Path.of("program");
  private static final String PARAMETERS =
      "4507\t4515\t1\tfloat4*\tsums\n4510\t4515\t0\tcount_t\tn\tint\t4";

  public static void fuzzerTestOneInput(byte[] data) {
    Fuzzer.readsOrRefuses(() -> read(data));
    Fuzzer.readsOrRefuses(() -> read(sealed(data)));
    Fuzzer.readsOrRefuses(() -> SavedTuning.parse(FILE, sealed(data)));
  }

  private static void read(byte[] bytes) {
    if (ProgramBundle.FORMAT.marks(bytes)) {
      ProgramBundle.parse(FILE, bytes);
    } else {
      for (String lines : ProgramFile.parse(FILE, bytes).signatures().values()) {
        Parameter.parseAll(lines).forEach(Parameter::lanes);
      }
    }
  }

  private static byte[] sealed(byte[] contents) {
    CRC32C checksum = new CRC32C();
    checksum.update(contents);
    ByteBuffer bytes = ByteBuffer.allocate(contents.length + Integer.BYTES);
    return bytes.put(contents).putInt((int) checksum.getValue()).array();
  }

  private static ProgramFile program(String parameters) {
    return new ProgramFile("a device", "-w", Map.of("add", parameters), new byte[] {1, 2, 3});
  }

  private static byte[] tuning(String schedule) {
    return ("OCLVTUNE\0\0\0\1\0\3" + schedule + "\0\0\0\1\0\1a\0\0\0\7").getBytes(US_ASCII);
  }

  private static byte[] unsealed(Path file) throws Exception {
    return Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - Integer.BYTES);
  }

  @Test(groups = {"slow", "fuzz"})
  public void onlyOurExceptionsComeOut() throws Exception {
    try (TempFolder folder = new TempFolder()) {
      Path single = folder.resolve("single");
      Path bundle = folder.resolve("bundle");
      String hash = "0123456789ab";
      program(PARAMETERS).write(single);
      ProgramBundle.write(bundle, Map.of(new ProgramStamp("hog", hash, hash, hash), program("")));
      List<byte[]> seeds = new ArrayList<>(List.of(unsealed(single), unsealed(bundle)));
      seeds.forEach(seed -> read(sealed(seed)));
      seeds.add(tuning("GPU"));
      Fuzzer.run(ProgramFuzzTest.class, seeds, 20_000);
    }
  }

  @Test
  public void aTuningForAnUnknownScheduleIsRefusedThoughTheChecksumIsRight() {
    assertThat(SavedTuning.parse(FILE, sealed(tuning("GPU"))))
        .isEqualTo(new SavedTuning(Schedule.GPU, Map.of("a", 7)));
    badFile(() -> SavedTuning.parse(FILE, sealed(tuning("DSP"))), "malformed");
  }

  @Test
  public void malformedParametersAreRefusedThoughTheChecksumIsRight() throws Exception {
    Path file = TextFiles.write("");
    program(PARAMETERS).write(file);
    assertThat(ProgramFile.read(file).signatures()).containsEntry("add", PARAMETERS);
    for (String bad : List.of("x", "1\t2", PARAMETERS + "x", "1\t2\t3\tint\tn\tint")) {
      program(bad).write(file);
      TextFiles.assertRefused(file, ProgramFile::read, "malformed");
    }
  }
}
