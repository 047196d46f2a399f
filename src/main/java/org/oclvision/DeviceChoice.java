package org.oclvision;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Picks the device that a request means. */
final class DeviceChoice {
  private static final Comparator<ComputeDevice> BEST_FIRST =
      Comparator.comparingInt(DeviceChoice::rank)
          .thenComparing(ComputeDevice::computeUnits, Comparator.reverseOrder())
          .thenComparingInt(ComputeDevice::index);

  private DeviceChoice() {}

  /** An empty request matches every device. */
  static ComputeDevice choose(List<ComputeDevice> devices, String request) {
    if (devices.isEmpty()) {
      throw new NoDeviceException(
          "no OpenCL device was found. Install your GPU vendor's driver, or PoCL to run on the CPU"
              + " (Debian and Ubuntu: apt install pocl-opencl-icd; conda-forge: pocl)."
              + " OCL_ICD_ENABLE_TRACE=1 shows why an installed driver does not load.",
          null);
    }
    return devices.stream()
        .filter(matching(request.toLowerCase(Locale.ROOT)))
        .min(BEST_FIRST)
        .orElseThrow(
            () ->
                new NoDeviceException(
                    devices.stream()
                        .map(ComputeDevice::toString)
                        .collect(
                            Collectors.joining(
                                "; ",
                                "no OpenCL device matches \"" + request + "\". The devices are ",
                                "")),
                    null));
  }

  private static Predicate<ComputeDevice> matching(String request) {
    // Longer numbers are parts of names, as in "4090".
    if (request.matches("\\d{1,2}")) {
      return device -> device.index() == Integer.parseInt(request);
    }
    return switch (request) {
      case "gpu" -> device -> device.kind() == DeviceKind.GPU;
      case "cpu" -> device -> device.kind() == DeviceKind.CPU;
      case "fpga" -> device -> device.kind() == DeviceKind.FPGA;
      default ->
          device ->
              device.name().toLowerCase(Locale.ROOT).contains(request)
                  || device.platform().toLowerCase(Locale.ROOT).contains(request);
    };
  }

  private static int rank(ComputeDevice device) {
    return switch (device.kind()) {
      case GPU -> device.sharesHostMemory() ? 1 : 0;
      case CPU -> 2;
      case FPGA -> 3;
      case OTHER -> 4;
    };
  }
}
