package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.oclvision.ComputeDevice.SharedVirtualMemory;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.Concurrently;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

public class DeviceChoiceTest {
  private static final ComputeDevice BOARD = device(0, "Arria 10", DeviceKind.FPGA, false);
  private static final ComputeDevice CPU = device(1, "Xeon", DeviceKind.CPU, true);
  private static final ComputeDevice INTEGRATED = device(2, "Iris Xe", DeviceKind.GPU, true);
  private static final ComputeDevice DISCRETE = device(3, "RTX 4090", DeviceKind.GPU, false);
  private static final List<ComputeDevice> ALL = List.of(BOARD, CPU, INTEGRATED, DISCRETE);

  @Test
  public void prefersADiscreteGpuThenAnyGpuThenACpu() {
    for (int count = 1; count <= ALL.size(); count++) {
      assertThat(DeviceChoice.choose(ALL.subList(0, count), "")).isEqualTo(ALL.get(count - 1));
    }
  }

  @Test
  public void choosesByIndexKindNameOrPlatform() {
    assertThat(DeviceChoice.choose(ALL, "2")).isEqualTo(INTEGRATED);
    assertThat(DeviceChoice.choose(ALL, "GPU")).isEqualTo(DISCRETE);
    assertThat(DeviceChoice.choose(ALL, "cpu")).isEqualTo(CPU);
    assertThat(DeviceChoice.choose(ALL, "fpga")).isEqualTo(BOARD);
    assertThat(DeviceChoice.choose(ALL, "iris")).isEqualTo(INTEGRATED);
    assertThat(DeviceChoice.choose(ALL, "4090")).isEqualTo(DISCRETE);
    assertThat(DeviceChoice.choose(ALL, "platform 1")).isEqualTo(CPU);
  }

  @Test
  public void aWrongChoiceListsTheDevices() {
    for (String request : List.of("4", "10", "-1", "99999999999", "radeon")) {
      assertThatThrownBy(() -> DeviceChoice.choose(ALL, request))
          .isInstanceOf(NoDeviceException.class)
          .hasMessageContainingAll(request, "0: Arria 10", "1: Xeon", "3: RTX 4090");
    }
    assertThatThrownBy(() -> DeviceChoice.choose(List.of(BOARD, CPU), "gpu"))
        .isInstanceOf(NoDeviceException.class);
  }

  @Test
  public void realDevicesMeetTheMinimumsOfTheSpecification() {
    List<ComputeDevice> devices = Accelerator.devices();
    assertThat(devices).isNotEmpty();
    for (ComputeDevice device : devices) {
      assertThat(devices.get(device.index())).isSameAs(device);
      assertThat(device.name()).isNotBlank().doesNotContain("\0");
      assertThat(device.version()).matches("OpenCL \\d\\.\\d.*");
      assertThat(device.platformVersion()).matches("OpenCL \\d\\.\\d.*");
      assertThat(device.languageVersion()).startsWith("OpenCL C ");
      assertThat(device.computeUnits()).isPositive();
      assertThat(device.maxWorkGroupSize()).isPositive();
      assertThat(device.localMemoryBytes()).isGreaterThanOrEqualTo(1024);
      assertThat(device.maxAllocationBytes()).isBetween(1L << 20, device.globalMemoryBytes());
      assertThat(device.alignmentBytes()).isGreaterThanOrEqualTo(64);
      assertThat(device.hasDoubles()).isEqualTo(device.extensions().contains("cl_khr_fp64"));
    }
  }

  @Test
  public void thePropertyBeatsTheEnvironmentAndCodeBeatsBoth() {
    ComputeDevice best = TestDevices.best().device();
    ChildJvm child = new ChildJvm(Opener.class).environment("OCLVISION_DEVICE", "from-variable");
    assertThat(child.run()).contains("matches \"from-variable\"", best.toString());
    assertThat(child.option("-Doclvision.device=from-property").run("" + best.index()))
        .contains("matches \"from-property\"", "opened " + best);
  }

  @Test
  public void withoutADriverTheErrorSaysWhatToInstall() {
    String output = new ChildJvm(Opener.class).runWithoutDrivers();
    assertThat(output).contains("available false", "apt install pocl-opencl-icd");
  }

  @Test
  public void withoutTheNativeLibraryTheErrorNamesTheDependency() {
    String output =
        new ChildJvm(Opener.class).option("-Dorg.bytedeco.javacpp.platform=linux-ppc64le").run();
    assertThat(output).contains("available false", "org.oclvision:oclvision-platform");
  }

  /** Races the first query, then opens the default device and those that the arguments name. */
  public static final class Opener {
    public static void main(String[] requests) {
      Concurrently.run(8, thread -> Accelerator.isAvailable());
      System.out.println("available " + Accelerator.isAvailable());
      open(AcceleratorOptions.builder());
      for (String request : requests) {
        open(AcceleratorOptions.builder().device(request));
      }
    }

    private static void open(AcceleratorOptions.Builder options) {
      try (Accelerator gpu = Accelerator.open(options.build())) {
        System.out.println("opened " + gpu.device());
      } catch (NoDeviceException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  private static ComputeDevice device(int index, String name, DeviceKind kind, boolean shared) {
    return new ComputeDevice(
        index,
        name,
        kind,
        "",
        "Platform " + index,
        "",
        "",
        "",
        "",
        100 - index,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        SharedVirtualMemory.NONE,
        shared,
        true,
        true,
        true,
        List.of());
  }
}
