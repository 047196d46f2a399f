package org.oclvision.spark;

import java.util.HexFormat;
import java.util.List;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.opencl._cl_device_id;
import org.bytedeco.opencl.global.OpenCL;
import org.oclvision.Accelerator;
import org.oclvision.ComputeDevice;
import org.oclvision.DeviceKind;
import org.oclvision.OpenClInterop;

/**
 * What tells one GPU from another.
 *
 * @param index in {@link Accelerator#devices()}
 * @param uuid 32 hexadecimal digits; empty if the driver gives none
 */
record Gpu(int index, String name, String platform, String uuid) {
  private static final int CL_DEVICE_UUID_KHR = 0x106A;
  private static final int UUID_BYTES = 16;

  static List<Gpu> all() {
    return Accelerator.devices().stream()
        .filter(device -> device.kind() == DeviceKind.GPU)
        .map(device -> new Gpu(device.index(), device.name(), device.platform(), uuidOf(device)))
        .toList();
  }

  static String uuidOf(ComputeDevice device) {
    try (BytePointer answer = new BytePointer(UUID_BYTES)) {
      _cl_device_id id = OpenClInterop.deviceId(device);
      if (OpenCL.clGetDeviceInfo(id, CL_DEVICE_UUID_KHR, UUID_BYTES, answer, null)
          != OpenCL.CL_SUCCESS) {
        return "";
      }
      byte[] uuid = new byte[UUID_BYTES];
      answer.get(uuid);
      return HexFormat.of().formatHex(uuid);
    }
  }
}
