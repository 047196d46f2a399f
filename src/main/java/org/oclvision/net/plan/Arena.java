package org.oclvision.net.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.oclvision.OutOfDeviceMemoryException;
import org.oclvision.internal.Pixels;

/**
 * Hands out the parts of one buffer, step by step, and reuses those that nothing holds any more.
 */
final class Arena {
  private static final int ALIGNMENT = 256;

  /** Some bytes of the arena. */
  static final class Block {
    final int offset;
    final int end;
    private int holders = 1;

    private Block(int offset, int end) {
      this.offset = offset;
      this.end = end;
    }
  }

  private final NavigableMap<Integer, Block> live = new TreeMap<>();
  private final List<Block> ofThisStep = new ArrayList<>();
  private int size = ALIGNMENT;

  /**
   * The smallest gap that fits. The block lasts until this step ends, unless something holds it.
   */
  Block allocate(long bytes) {
    long rounded = (Math.max(bytes, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    int chosen = -1;
    int chosenGap = Integer.MAX_VALUE;
    int start = 0;
    for (Block block : live.values()) {
      int gap = block.offset - start;
      if (gap >= rounded && gap < chosenGap) {
        chosen = start;
        chosenGap = gap;
      }
      start = block.end;
    }
    int offset = chosen < 0 ? start : chosen;
    if (offset + rounded > Pixels.MAX_BYTES) {
      throw new OutOfDeviceMemoryException(
          "the network's intermediate values need more than the limit of "
              + Pixels.MAX_BYTES
              + " bytes; use a smaller input or batch",
          null);
    }
    Block block = new Block(offset, (int) (offset + rounded));
    live.put(offset, block);
    ofThisStep.add(block);
    size = Math.max(size, block.end);
    return block;
  }

  void hold(Block block) {
    block.holders++;
  }

  void release(Block block) {
    if (--block.holders == 0) {
      live.remove(block.offset);
    }
  }

  void endStep() {
    ofThisStep.forEach(this::release);
    ofThisStep.clear();
  }

  /** In bytes. */
  int size() {
    return size;
  }
}
