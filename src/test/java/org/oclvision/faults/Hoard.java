package org.oclvision.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.oclvision.Accelerator;
import org.oclvision.ComputeProgram;
import org.oclvision.DeviceBuffer;
import org.oclvision.ElementType;
import org.oclvision.OclVisionException;
import org.oclvision.OutOfDeviceMemoryException;
import org.oclvision.WorkSize;

/** Takes a device's memory, all but a few megabytes. */
final class Hoard implements AutoCloseable {
  /** Too large for the heaps that malloc has reserved, on which the JVM lives meanwhile. */
  static final int BLOCK_BYTES = 64 << 20;

  private static final int SPARED_BYTES = 16 << 20;

  private final Accelerator device;
  private final long mostBlocks;
  private final ComputeProgram program;
  private final Deque<DeviceBuffer> blocks = new ArrayDeque<>();

  /** It fails if the driver hands out much more than {@code capacity} bytes. */
  Hoard(Accelerator device, long capacity) {
    this.device = device;
    this.mostBlocks = capacity / BLOCK_BYTES + 8;
    this.program = device.compile("kernel void mark(global int* first) { *first = 7; }");
    take(Integer.BYTES).orElseThrow().close();
  }

  /** NVIDIA's driver has a second status for a kernel that finds no room. */
  static void requireShortage(OclVisionException e) {
    if (!(e instanceof OutOfDeviceMemoryException)
        && !e.status().equals(Optional.of("CL_OUT_OF_RESOURCES"))) {
      throw e;
    }
  }

  void fill() {
    // A refusal empties the library's pools, which makes room for the next round.
    for (int round = 0; round < 3; round++) {
      Optional<DeviceBuffer> spared = take(SPARED_BYTES);
      for (var block = take(BLOCK_BYTES); block.isPresent(); block = take(BLOCK_BYTES)) {
        blocks.push(block.get());
        assertThat((long) blocks.size()).as("blocks before a refusal").isLessThan(mostBlocks);
      }
      if (spared.isPresent()) {
        spared.get().close();
      } else {
        releaseBlock();
      }
    }
  }

  void releaseBlock() {
    assertThat(blocks).as("blocks left to give back").isNotEmpty();
    try (DeviceBuffer block = blocks.pop()) {
      assertThat(block.slice(0, 1).toIntArray()).containsExactly(7);
    }
  }

  @Override
  public void close() {
    while (!blocks.isEmpty()) {
      releaseBlock();
    }
    program.close();
  }

  /** Some drivers allocate only when a kernel first uses a buffer. */
  private Optional<DeviceBuffer> take(int bytes) {
    DeviceBuffer buffer = null;
    try {
      buffer = device.allocateBuffer(ElementType.INT32, bytes / Integer.BYTES);
      program.kernel("mark").run(WorkSize.of(1), buffer);
      assertThat(buffer.slice(0, 1).toIntArray()).containsExactly(7);
      return Optional.of(buffer);
    } catch (OclVisionException e) {
      requireShortage(e);
      if (buffer != null) {
        buffer.close();
      }
      return Optional.empty();
    }
  }
}
