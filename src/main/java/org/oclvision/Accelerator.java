package org.oclvision;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.oclvision.internal.DeviceElements;
import org.oclvision.internal.DevicePixels;
import org.oclvision.internal.Devices;
import org.oclvision.internal.Footprint;
import org.oclvision.internal.HostPixels;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Session;

/**
 * An opened OpenCL device. It owns every image, program and feature made on it.
 *
 * <p>Thread-safe: open one and share it. Calls from several threads overlap their transfers and
 * kernels.
 */
public final class Accelerator implements AutoCloseable {
  static {
    Internals.exposeSessions(accelerator -> accelerator.session);
    Internals.exposeDeviceImages((pixels, format) -> new DeviceImage(pixels, format, true));
  }

  private final Session session;

  Accelerator(Session session) {
    this.session = session;
  }

  /**
   * The devices of all platforms; empty when no driver is installed.
   *
   * @throws NoDeviceException if the native library for this platform cannot be loaded
   */
  public static List<ComputeDevice> devices() {
    return Devices.all();
  }

  /** Whether there is any device to open. Never throws. */
  public static boolean isAvailable() {
    try {
      return !devices().isEmpty();
    } catch (OclVisionException e) {
      return false;
    }
  }

  /**
   * Opens the device that {@code oclvision.device} or {@code OCLVISION_DEVICE} names, or else the
   * best one: a discrete GPU, then any GPU, then a CPU.
   */
  public static Accelerator open() {
    return open(AcceleratorOptions.builder().build());
  }

  /**
   * Opens a device by index, by {@code gpu}, {@code cpu} or {@code fpga}, or by part of its name.
   */
  public static Accelerator open(String device) {
    return open(AcceleratorOptions.builder().device(device).build());
  }

  public static Accelerator open(ComputeDevice device) {
    return open(AcceleratorOptions.builder().device(device).build());
  }

  /**
   * Opens a device and checks that it runs a kernel.
   *
   * @throws NoDeviceException if no device matches, or the one that does fails that check
   */
  public static Accelerator open(AcceleratorOptions options) {
    ComputeDevice device = DeviceChoice.choose(devices(), options.device().orElse(""));
    return new Accelerator(Session.open(device, options));
  }

  public ComputeDevice device() {
    return session.device();
  }

  public Schedule schedule() {
    return session.tuning().schedule();
  }

  /** Every tile size in effect, by the names that {@link AcceleratorOptions.Builder#tune} takes. */
  public Map<String, Integer> tuning() {
    return session.tuning().values();
  }

  /**
   * Makes this accelerator's schedule and tile sizes the defaults for its device and driver, in
   * every process that shares the program cache. Returns the file.
   */
  public Path saveTuning() {
    return session.tuning().save();
  }

  /** Allocates an image on the device. Its pixels are undefined until they are written. */
  public DeviceImage allocate(int width, int height, PixelFormat format) {
    return new DeviceImage(
        DevicePixels.allocate(session, width, height, format.bytesPerPixel()), format, true);
  }

  /** Allocates a host image that transfers at full speed. Its pixels are undefined at first. */
  public PinnedImage allocatePinned(int width, int height, PixelFormat format) {
    return new PinnedImage(
        HostPixels.allocatePinned(session, width, height, format.bytesPerPixel()), format);
  }

  /**
   * Copies an image to the device, YUV as BGR. The caller may change it as soon as this returns.
   */
  public DeviceImage upload(PixelImage image) {
    return Internals.fill(allocate(image.width(), image.height(), image.format()), image::copyTo);
  }

  /** Copies floats to a new buffer on the device. */
  public DeviceBuffer upload(float[] values) {
    return Internals.fill(
        allocateBuffer(ElementType.FLOAT32, values.length), buffer -> buffer.write(values));
  }

  /** Copies ints to a new buffer on the device. */
  public DeviceBuffer upload(int[] values) {
    return Internals.fill(
        allocateBuffer(ElementType.INT32, values.length), buffer -> buffer.write(values));
  }

  /** Allocates a buffer on the device. Its elements are undefined until they are written. */
  public DeviceBuffer allocateBuffer(ElementType elementType, int length) {
    return new DeviceBuffer(
        DeviceElements.allocate(session, elementType, length, 1, "device buffer"), true);
  }

  /** {@link #compile(String, String)} without options. */
  public ComputeProgram compile(String source) {
    return compile(source, "");
  }

  /**
   * Builds OpenCL C, or takes the binary from the cache if it was built before. The source may
   * include {@code <oclvision/image.h>} and {@code <oclvision/tensor.h>}.
   *
   * @throws ProgramBuildException with the compiler's log
   */
  public ComputeProgram compile(String source, String options) {
    return ComputeProgram.compile(session, source, options);
  }

  /**
   * Loads a file from {@link ComputeProgram#save}, or a vendor's ELF binary such as an .aocx,
   * without compiling any source.
   *
   * @throws BadFileException if the file is damaged, or is for another device or driver
   */
  public ComputeProgram loadProgram(Path binary) {
    return ComputeProgram.load(session, binary);
  }

  /**
   * The programs that features have asked for since this accelerator was opened, even those that
   * could not be built for want of a compiler. Users' own kernels are not among them.
   *
   * @throws IllegalStateException if a saved tuning shaped them, which binaries cannot rely on
   */
  public ProgramSet usedPrograms() {
    if (session.tuning().isShapedBySaved()) {
      throw new IllegalStateException(
          "this device has a saved tuning; to build ahead, open it withoutSavedTuning()");
    }
    return session.call("listing programs", call -> new ProgramSet(session.programs()));
  }

  /**
   * Runs {@code work} and reports the device's time for the calls that it makes on this thread and
   * this accelerator. Those calls are slower than usual, and each waits for the device.
   */
  public StageTimings time(Runnable work) {
    return session.time(work);
  }

  /**
   * Runs one frame's calls in the background, overlapped with those of other frames. Futures
   * complete in the order of submission. While {@link AcceleratorOptions#framesInFlight} frames are
   * unfinished, this waits for the oldest.
   *
   * <p>Leave what {@code work} uses open and unchanged until its future completes. Cancelling does
   * not stop a frame that has begun. Every feature's {@code ...Async} methods work this way.
   */
  public <R> CompletableFuture<R> submit(Supplier<? extends R> work) {
    return session.frames().submit(Footprint.UNKNOWN, work);
  }

  /** Waits for asynchronous frames and for calls between device images, which return early. */
  public void finish() {
    session.frames().drain();
    session.finish();
  }

  public ResourceUsage usage() {
    return session.usage();
  }

  /**
   * Waits for calls and frames in flight, then releases all that was made here, newest first.
   * Repeatable.
   */
  @Override
  public void close() {
    session.close();
  }

  @Override
  public String toString() {
    return "Accelerator " + device();
  }
}
