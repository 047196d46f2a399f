package org.oclvision.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.faults.Feature.FRAME;

import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;
import org.oclvision.Accelerator;
import org.oclvision.ComputeDevice;
import org.oclvision.DeviceKind;
import org.oclvision.HostImage;
import org.oclvision.OclVisionException;
import org.oclvision.PixelFormat;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.ProcessMemory;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.testng.SkipException;
import org.testng.annotations.Test;

/**
 * Fills the device until its driver refuses. Each feature then gets memory back block by block, so
 * that it fails at one allocation after another, until it gives the right result.
 */
public class ExhaustedMemoryTest {
  /** What a CPU device may have, beyond what the process holds already. */
  private static final long CPU_ALLOWANCE = 24L * Hoard.BLOCK_BYTES + Hoard.BLOCK_BYTES / 2;

  @Test(groups = "slow")
  public void everyFeatureIsRefusedAndThenWorksAgain() {
    ComputeDevice device = TestDevices.best().device();
    if (device.kind() != DeviceKind.CPU) {
      if (device.sharesHostMemory()) {
        throw new SkipException("filling this device would fill the machine's memory");
      }
      if (!Boolean.getBoolean("oclvision.exhaust")) {
        throw new SkipException(
            "starves the card's other users; run it alone, with -Doclvision.exhaust=true");
      }
    }
    String output =
        new ChildJvm(ExhaustedMemoryTest.class).option("-Xmx1g").option("-XX:+UseSerialGC").run();
    assertThat(output).contains("all work again");
    System.out.print(output);
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    HostImage large = TestImages.noise(4096, 4096, PixelFormat.BGRA8, 1);
    Map<Feature, Integer> forLarge = new EnumMap<>(Feature.class);
    Map<Feature, Integer> forSmall = new EnumMap<>(Feature.class);
    try (Accelerator device = Accelerator.open()) {
      for (Feature feature : Feature.values()) {
        forLarge.put(feature, feature.expected(device, large));
        forSmall.put(feature, feature.expected(device, FRAME));
      }
    }
    try (Accelerator device = Accelerator.open()) {
      long capacity = device.device().globalMemoryBytes();
      try (Hoard hoard =
          new Hoard(device, device.device().kind() == DeviceKind.CPU ? CPU_ALLOWANCE : capacity)) {
        if (device.device().kind() == DeviceKind.CPU) {
          limitAddressSpace();
        }
        for (Feature feature : Feature.values()) {
          try (Workload workload = feature.open(device, large)) {
            hoard.fill();
            int refusals = 0;
            while (!succeeds(workload, large, forLarge.get(feature))) {
              refusals++;
              // A registration's output has one size.
              if (feature != Feature.DEPTH) {
                assertThat(workload.run(FRAME)).as("%s", feature).isEqualTo(forSmall.get(feature));
              }
              hoard.releaseBlock();
            }
            System.out.println(feature + " was refused " + refusals + " times");
            assertThat(refusals).isPositive();
          }
        }
      }
      for (Feature feature : Feature.values()) {
        assertThat(feature.expected(device, FRAME))
            .as("%s", feature)
            .isEqualTo(forSmall.get(feature));
      }
    }
    System.out.println("all work again");
  }

  private static boolean succeeds(Workload workload, HostImage image, int expected) {
    try {
      assertThat(workload.run(image)).isEqualTo(expected);
      return true;
    } catch (OclVisionException e) {
      Hoard.requireShortage(e);
      return false;
    }
  }

  /** Makes the driver's allocations fail while the machine has memory to spare. */
  private static void limitAddressSpace() throws IOException, InterruptedException {
    long limit = ProcessMemory.bytes("VmSize") + CPU_ALLOWANCE;
    ProcessBuilder prlimit =
        new ProcessBuilder("prlimit", "--pid=" + ProcessHandle.current().pid(), "--as=" + limit);
    assertThat(prlimit.inheritIO().start().waitFor()).isZero();
  }
}
