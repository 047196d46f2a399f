package org.oclvision.testing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What may become of a program file. */
public final class Damage {
  private Damage() {}

  /** Cut off, and with a bit flipped, from the first byte to the last; and an ELF file of zeros. */
  public static List<byte[]> copiesOf(byte[] whole) {
    List<byte[]> copies = new ArrayList<>();
    for (int place : new int[] {0, 20, whole.length / 2, whole.length - 1}) {
      copies.add(Arrays.copyOf(whole, place));
      byte[] flipped = whole.clone();
      flipped[place] ^= 1;
      copies.add(flipped);
    }
    copies.add(Arrays.copyOf(new byte[] {0x7f, 'E', 'L', 'F'}, 4096));
    return copies;
  }
}
