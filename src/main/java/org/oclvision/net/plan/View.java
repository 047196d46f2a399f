package org.oclvision.net.plan;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Strides;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.Slot;
import org.oclvision.net.plan.Arena.Block;

/**
 * Where the elements of a value lie on the device.
 *
 * @param block of a view in the arena
 * @param writtenAs the slot that fills that block, if one does
 */
record View(
    Buffer buffer, boolean half, Strides strides, @Nullable Block block, @Nullable Slot writtenAs) {

  /** Row-major floats outside the arena. */
  static View dense(Buffer buffer, Shape shape) {
    return new View(buffer, false, Strides.dense(shape, 0), null, null);
  }

  Shape shape() {
    return strides.shape();
  }

  View with(Strides other) {
    return new View(buffer, half, other, block, writtenAs);
  }

  /** Only the first position along an axis. */
  View first(int axis) {
    return with(strides.slice(axis, 0, 1, 1));
  }

  View broadcast(Shape target) {
    return with(strides.broadcast(target));
  }

  /** The slot that it is, in a plan of this precision. */
  Optional<Slot> asSlot(boolean halves) {
    Shape shape = shape();
    if (block == null || half != halves || shape.rank() != 4) {
      return Optional.empty();
    }
    int channels = shape.size(1);
    int pitch = pitch();
    boolean channelsLast =
        hasStep(1, 1)
            && hasStep(2, (long) pitch * shape.size(3))
            && hasStep(0, (long) pitch * shape.count(2, 4));
    boolean aligned = pitch >= channels && (pitch | strides.offset()) % Slot.VECTOR == 0;
    return channelsLast && aligned && (channels % Slot.VECTOR == 0 || endsInZeros(pitch))
        ? Optional.of(new Slot(strides.offset(), pitch, channels))
        : Optional.empty();
  }

  private int pitch() {
    for (int axis : new int[] {3, 2, 0}) {
      if (shape().size(axis) > 1) {
        return strides.step(axis);
      }
    }
    return writtenAs != null ? writtenAs.pitch() : Slot.padded(shape().size(1));
  }

  private boolean hasStep(int axis, long step) {
    return shape().size(axis) == 1 || strides.step(axis) == step;
  }

  private boolean endsInZeros(int pitch) {
    return writtenAs != null
        && pitch % writtenAs.pitch() == 0
        && (strides.offset() - writtenAs.offset()) % writtenAs.pitch() + shape().size(1)
            == writtenAs.channels();
  }
}
