package org.oclvision.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.testng.annotations.Test;

/** Buffers over memory that Java did not allocate. */
public class ForeignMemoryTest {
  @Test
  public void aBufferEndsWhereItsMemoryDoes() {
    // Nothing reads at this address.
    for (int bytes : new int[] {1, 100, 1 << 29}) {
      assertThat(ForeignMemory.borrow(4096, bytes).capacity()).isEqualTo(bytes);
    }
  }
}
