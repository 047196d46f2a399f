package org.oclvision.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.oclvision.cli.infer.NpyFiles;
import org.oclvision.testing.Fuzzer;
import org.oclvision.testing.TextFiles;
import org.testng.annotations.Test;

public class NpyFuzzTest {
  public static void fuzzerTestOneInput(byte[] data) {
    Path file = Fuzzer.write("array.npy", data);
    Fuzzer.readsOrRefuses(() -> NpyFiles.read(file));
  }

  /** Version 2, with big-endian doubles in Fortran's order. */
  private static byte[] doubles(String shape, int count) {
    String header = "{'descr': '>f8', 'fortran_order': True, 'shape': (" + shape + ")}\n";
    return ByteBuffer.allocate(12 + header.length() + count * Double.BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put("\u0093NUMPY\2\0".getBytes(ISO_8859_1))
        .putInt(header.length())
        .put(header.getBytes(ISO_8859_1))
        .array();
  }

  @Test(groups = {"slow", "fuzz"})
  public void onlyOurExceptionsComeOut() throws Exception {
    Path file = TextFiles.write(doubles("2, 3L", 6), ".npy");
    NpyFiles.read(file);
    NpyFiles.write(file, List.of(1, 2, 2), new float[4]);
    Fuzzer.run(NpyFuzzTest.class, List.of(Files.readAllBytes(file), doubles("2, 3L", 6)), 10_000);
  }

  @Test
  public void aSizeOfManyDigitsIsNotTwoSizes() {
    Path file = TextFiles.write(doubles("0000000000000000023,", 6), ".npy");
    TextFiles.assertRefused(file, NpyFiles::read, "not that of 23 elements");
  }
}
