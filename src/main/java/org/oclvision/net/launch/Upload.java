package org.oclvision.net.launch;

import java.nio.ByteBuffer;
import org.bytedeco.javacpp.Pointer;
import org.oclvision.internal.ForeignMemory;
import org.oclvision.internal.bindings.Context;
import org.oclvision.internal.bindings.Memory;
import org.oclvision.internal.bindings.NetPlan;

/**
 * Fills device memory from its start, through a buffer that stays in the cache. Touching new pages
 * for a whole copy of the weights would take longer than packing them.
 */
public final class Upload implements AutoCloseable {
  private static final int STAGED_BYTES = 1 << 20;

  private final Context context;
  private final Memory target;
  private final Pointer host = Pointer.malloc(STAGED_BYTES);
  private final ByteBuffer staged;
  private long sent;

  /** Copies some elements of an array to the start of a buffer. */
  private interface Copy {
    void run(ByteBuffer to, int first, int count);
  }

  Upload(Context context, Memory target) {
    if (host == null) {
      throw new OutOfMemoryError("no room to stage a network's weights");
    }
    this.context = context;
    this.target = target;
    this.staged = ForeignMemory.borrow(host.address(), STAGED_BYTES);
  }

  public void put(float[] values) {
    put(values.length, Float.BYTES, (to, at, count) -> to.asFloatBuffer().put(values, at, count));
  }

  public void put(short[] values) {
    put(values.length, Short.BYTES, (to, at, count) -> to.asShortBuffer().put(values, at, count));
  }

  void put(int[] values) {
    put(values.length, Integer.BYTES, (to, at, count) -> to.asIntBuffer().put(values, at, count));
  }

  private void put(int length, int elementBytes, Copy copy) {
    for (int first = 0; first < length; ) {
      int count = Math.min(length - first, staged.remaining() / elementBytes);
      copy.run(staged, first, count);
      first += count;
      if (!staged.position(staged.position() + count * elementBytes).hasRemaining()) {
        flush();
      }
    }
  }

  /** Writes zeros up to this offset. */
  void padTo(long offset) {
    put(new short[Math.toIntExact(offset - sent - staged.position()) / Short.BYTES]);
  }

  /** All that was put is on the device when this returns. */
  void flush() {
    if (staged.position() > 0) {
      NetPlan.write(context, target, sent, host.address(), staged.position());
      sent += staged.position();
      staged.clear();
    }
  }

  @Override
  public void close() {
    Pointer.free(host);
  }
}
