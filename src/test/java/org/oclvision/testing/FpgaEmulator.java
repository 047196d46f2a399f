package org.oclvision.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** Intel's FPGA emulator, which build/setup/test_drivers.sh puts into the checkout. */
public final class FpgaEmulator {
  /** The request that opens it, and never a real board. */
  public static final String DEVICE = "FPGA Emulation";

  private FpgaEmulator() {}

  /** A JVM that sees the emulator beside this one's devices, and has no program cache. */
  public static ChildJvm jvm(Class<?> main) {
    Path driver =
        SharedData.checkout().resolve(".tools/fpga-emulator/lib/intel-ocl-cpu/libintelocl_emu.so");
    if (!Files.exists(driver)) {
      throw SharedData.missing("Intel's FPGA emulator is missing; ./test.sh --full installs it");
    }
    return new ChildJvm(main)
        .environment("OCL_ICD_FILENAMES", driver.toString())
        // Its compiler takes newer AMD processors for very old ones, and then aborts.
        .environment("CL_CONFIG_CPU_TARGET_ARCH", "core-avx2")
        .environment("OCLVISION_CACHE", "off");
  }
}
