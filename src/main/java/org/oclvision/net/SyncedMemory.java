package org.oclvision.net;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import org.jspecify.annotations.Nullable;
import org.oclvision.DeviceBuffer;

/** Floats on the device, and a copy on the host that is made and kept in step on demand. */
final class SyncedMemory {
  private enum Newest {
    HOST,
    DEVICE,
    BOTH
  }

  private final DeviceBuffer device;
  private @Nullable ByteBuffer host;
  private Newest newest = Newest.DEVICE;

  /** Whether someone has a handle with which to change the device's side unseen. */
  private boolean shared;

  private boolean closed;

  SyncedMemory(DeviceBuffer device, boolean shared) {
    this.device = device;
    this.shared = shared;
  }

  synchronized FloatBuffer onHost(boolean changing) {
    if (closed) {
      throw new IllegalStateException("the blob is closed");
    }
    if (host == null) {
      host =
          ByteBuffer.allocateDirect(device.length() * Float.BYTES).order(ByteOrder.nativeOrder());
    }
    if (newest == Newest.DEVICE || (shared && newest == Newest.BOTH)) {
      device.read(host);
      newest = Newest.BOTH;
    }
    if (changing) {
      newest = Newest.HOST;
    }
    return host.asFloatBuffer();
  }

  synchronized void toDevice(boolean changing) {
    if (newest == Newest.HOST && host != null) {
      device.write(host);
      newest = Newest.BOTH;
    }
    if (changing) {
      newest = Newest.DEVICE;
    }
  }

  synchronized void share() {
    toDevice(true);
    shared = true;
  }

  /** As it is, which may be out of date. */
  DeviceBuffer device() {
    return device;
  }

  /** Leaves the device's memory to its owner. */
  synchronized void close() {
    closed = true;
    host = null;
  }
}
