package org.oclvision.spark;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.oclvision.NoDeviceException;

/**
 * Finds the OpenCL device that one of Spark's GPU addresses means.
 *
 * <p>An address is whatever the discovery script printed. Spark's own script prints nvidia-smi's
 * indices, which count all of a host's cards. OpenCL's order is unspecified, includes other
 * drivers' devices and leaves out the cards that CUDA_VISIBLE_DEVICES hides, so they are matched by
 * UUID.
 *
 * @param gpus without the host's other devices
 * @param nvidiaUuids by nvidia-smi's index; empty on a host without that program
 */
record GpuAddresses(
    List<Gpu> gpus, Map<String, String> nvidiaUuids, Map<String, String> environment) {
  private static final List<String> MASKS =
      List.of(
          "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK");

  Gpu resolve(String address) {
    if (gpus.isEmpty()) {
      throw refusal(
          address, "OpenCL has no GPU here, so the vendor's OpenCL driver may be missing");
    }
    if (!address.matches("\\d{1,4}")) {
      return withUuid(address).orElseThrow(() -> refusal(address, "no GPU has that UUID"));
    }
    return nvidiaUuids.isEmpty() ? byPosition(address) : byNvidiaIndex(address);
  }

  private Gpu byNvidiaIndex(String address) {
    String uuid = nvidiaUuids.get(address);
    if (uuid == null) {
      throw refusal(address, "nvidia-smi lists no such card");
    }
    // An old driver gives no UUID, and a container's slice of a card (MIG) has its own.
    List<Gpu> cards = gpus.stream().filter(gpu -> gpu.platform().contains("NVIDIA")).toList();
    if (nvidiaUuids.size() == 1 && cards.size() == 1) {
      return cards.get(0);
    }
    return withUuid(uuid)
        .orElseThrow(() -> refusal(address, "OpenCL does not show that card, " + uuid));
  }

  private Gpu byPosition(String address) {
    if (MASKS.stream().anyMatch(environment::containsKey)) {
      throw refusal(address, "a variable hides or renumbers the GPUs");
    }
    if (gpus.stream().map(Gpu::platform).distinct().count() > 1) {
      throw refusal(address, "several drivers have GPUs");
    }
    int position = Integer.parseInt(address);
    if (position >= gpus.size()) {
      throw refusal(address, "there are not that many GPUs");
    }
    return gpus.get(position);
  }

  /** Two drivers may offer one card, and then the first will do. */
  private Optional<Gpu> withUuid(String text) {
    String uuid = text.toLowerCase(Locale.ROOT).replaceAll("^(gpu|mig)-|-", "");
    return gpus.stream().filter(gpu -> !uuid.isEmpty() && gpu.uuid().equals(uuid)).findFirst();
  }

  private NoDeviceException refusal(String address, String reason) {
    List<String> masks =
        MASKS.stream()
            .filter(environment::containsKey)
            .map(name -> name + "=" + environment.get(name))
            .toList();
    return new NoDeviceException(
        "Spark gave this task the GPU address \"%s\", but %s. OpenCL's GPUs are %s%s. %s.%s can name the device"
            .formatted(
                address,
                reason,
                gpus,
                masks.isEmpty() ? "" : ", under " + masks,
                TaskDevice.SETTING,
                address),
        null);
  }
}
