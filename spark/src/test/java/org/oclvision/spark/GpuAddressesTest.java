package org.oclvision.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.oclvision.AcceleratorOptions;
import org.oclvision.ComputeDevice;
import org.oclvision.NoDeviceException;
import org.oclvision.testing.TempFolder;
import org.testng.annotations.Test;

public class GpuAddressesTest {
  private static final Gpu INTEGRATED = new Gpu(1, "UHD 770", "Intel(R) OpenCL Graphics", "");
  private static final Gpu FAST = new Gpu(2, "H100", "NVIDIA CUDA", "bb22");
  private static final Gpu SLOW = new Gpu(3, "T4", "NVIDIA CUDA", "aa11");
  private static final Map<String, String> CARDS = Map.of("0", "GPU-aa-11", "1", "GPU-bb-22");

  @Test
  public void nvidiasIndicesIgnoreOpenClsOrder() {
    GpuAddresses host = new GpuAddresses(List.of(INTEGRATED, FAST, SLOW), CARDS, Map.of());
    assertThat(host.resolve("0")).isEqualTo(SLOW);
    assertThat(host.resolve("1")).isEqualTo(FAST);
    assertThat(host.resolve("GPU-BB-22")).isEqualTo(FAST);
    assertRefused(host, "2", "lists no such card");
    assertRefused(host, "GPU-cc", "no GPU has that UUID");
    assertRefused(host, "", "no GPU has that UUID");
  }

  @Test
  public void aHiddenCardIsNotReplaced() {
    var host = new GpuAddresses(List.of(FAST), CARDS, Map.of("CUDA_VISIBLE_DEVICES", "1"));
    assertThat(host.resolve("1")).isEqualTo(FAST);
    assertRefused(host, "0", "CUDA_VISIBLE_DEVICES=1");
  }

  @Test
  public void aContainersOnlyCardNeedsNoUuid() {
    Map<String, String> card = Map.of("0", "GPU-cc");
    assertThat(new GpuAddresses(List.of(INTEGRATED, FAST), card, Map.of()).resolve("0"))
        .isEqualTo(FAST);
    assertRefused(
        new GpuAddresses(List.of(INTEGRATED), card, Map.of()), "0", "does not show that card");
    assertRefused(new GpuAddresses(List.of(), card, Map.of()), "0", "driver may be missing");
  }

  @Test
  public void otherCardsGoByPositionWhereThatIsCertain() {
    List<Gpu> two = List.of(new Gpu(1, "gfx942", "AMD", ""), new Gpu(2, "gfx942", "AMD", ""));
    GpuAddresses host = new GpuAddresses(two, Map.of(), Map.of());
    assertThat(host.resolve("1").index()).isEqualTo(2);
    assertRefused(host, "2", "not that many");
    assertRefused(
        new GpuAddresses(two, Map.of(), Map.of("ROCR_VISIBLE_DEVICES", "2,3")), "1", "renumbers");
    assertRefused(
        new GpuAddresses(List.of(INTEGRATED, two.get(1)), Map.of(), Map.of()),
        "0",
        "several drivers");
  }

  @Test
  public void aClusterNeverFallsBack() {
    SparkConf none = new SparkConf(false);
    SparkConf named =
        none.clone().set("spark.oclvision.device", "cpu").set("spark.oclvision.device.3", "4090");
    assertThat(TaskDevice.unassigned(named, false)).isEqualTo("cpu");
    assertThat(TaskDevice.assigned(named, "3")).isEqualTo("4090");
    ComputeDevice device = Local.DEVICE.device();
    assertThatThrownBy(() -> TaskDevice.assigned(named, "99"))
        .isInstanceOf(NoDeviceException.class);
    assertThat(Gpu.uuidOf(device))
        .matches(device.extensions().contains("cl_khr_device_uuid") ? "[0-9a-f]{32}" : "");
    if (AcceleratorOptions.builder().build().device().isEmpty()) {
      assertThat(TaskDevice.unassigned(none, true)).isEmpty();
      assertThatThrownBy(() -> TaskDevice.unassigned(none, false))
          .hasMessageContaining("spark.task.resource.gpu.amount");
    }
  }

  @Test
  public void nvidiaSmiIsAbsentOrWorks() throws IOException {
    try (TempFolder folder = new TempFolder()) {
      Path program = folder.resolve("nvidia-smi");
      assertThat(NvidiaSmi.uuidsByIndex(program.toString())).isEmpty();
      Files.writeString(program, "#!/bin/sh\nprintf '0, GPU-aa-11\\r\\n1, GPU-bb-22\\n'\n");
      assertThat(program.toFile().setExecutable(true)).isTrue();
      assertThat(NvidiaSmi.uuidsByIndex(program.toString())).isEqualTo(CARDS);
      Files.writeString(program, "#!/bin/sh\necho version mismatch\nexit 18\n");
      assertThatThrownBy(() -> NvidiaSmi.uuidsByIndex(program.toString()))
          .isInstanceOf(NoDeviceException.class)
          .hasMessageEndingWith("version mismatch");
    }
  }

  private static void assertRefused(GpuAddresses host, String address, String reason) {
    assertThatThrownBy(() -> host.resolve(address))
        .isInstanceOf(NoDeviceException.class)
        .hasMessageContaining(reason);
  }
}
