package org.oclvision.internal;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import org.oclvision.internal.bindings.PinnedMemory;

/** The memory of a pinned image. A ByteBuffer cannot be revoked, so the ones lent out co-own it. */
public final class PinnedBlock {
  private final Resource<PinnedMemory> memory;
  private final int bytes;
  private WeakReference<ByteBuffer> lent = new WeakReference<>(null);

  PinnedBlock(Resource<PinnedMemory> memory, int bytes) {
    this.memory = memory;
    this.bytes = bytes;
  }

  public Resource<PinnedMemory> memory() {
    return memory;
  }

  synchronized ByteBuffer lend(long address, int length) {
    return memory.whileOpen(
        pinned -> {
          ByteBuffer whole = lent.get();
          if (whole == null) {
            PinnedMemory share = pinned.share();
            whole = ForeignMemory.lend(pinned.hostAddress(), bytes, share::destroy);
            lent = new WeakReference<>(whole);
          }
          return whole.slice((int) (address - pinned.hostAddress()), length);
        });
  }
}
