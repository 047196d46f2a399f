package org.oclvision.pose;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.oclvision.OclVisionException;
import org.oclvision.internal.HostPixels;

/** The peaks and limbs that the kernels list, as kernels/pose/findings.h lays them out. */
final class Findings {
  static final int PLACE_BITS = 11;
  static final int MAX_PEAKS = 1 << PLACE_BITS;
  static final int MAX_LIMBS = 1 << 22;

  private static final int PEAK_WORDS = 4;
  private static final int LIMB_WORDS = 2;

  /** How many peaks of each part, and how many limbs, the lists hold. */
  record Capacity(int peaks, int limbs) {
    static final Capacity LEAST = new Capacity(64, 2048);
  }

  private final BodyLayout layout;
  private final Capacity capacity;
  private final int parts;
  private final int[] words;

  Findings(BodyLayout layout, Capacity capacity) {
    this.layout = layout;
    this.capacity = capacity;
    this.parts = layout.parts().size();
    this.words = new int[peakAt(parts, 0) + capacity.limbs * LIMB_WORDS];
  }

  /** For the kernels to write. */
  HostPixels memory() {
    int bytes = words.length * Integer.BYTES;
    return HostPixels.view(IntBuffer.wrap(words), words.length, 1, bytes, Integer.BYTES);
  }

  /** Throws if the maps cannot be assembled, whatever the capacity. */
  void requireUsable() {
    if (words[parts + 1] != 0) {
      throw new OclVisionException(
          "the maps hold NaNs or infinities; the weights may be damaged, or overflow in FLOAT16");
    }
    if (mostPeaks() > MAX_PEAKS || limbCount() > MAX_LIMBS) {
      String found =
          mostPeaks() > MAX_PEAKS
              ? mostPeaks() + " peaks of one part, past the limit of " + MAX_PEAKS
              : limbCount() + " possible limbs, past the limit of " + MAX_LIMBS;
      throw new IllegalArgumentException(
          "the maps have " + found + "; raise the peak threshold or lower the net resolution");
    }
  }

  boolean isComplete() {
    return mostPeaks() <= capacity.peaks && limbCount() <= capacity.limbs;
  }

  /** With room to spare, in few enough sizes that a video's frames reuse one buffer. */
  Capacity capacityNeeded() {
    int limbs = Math.max(limbCount(), mostPeaks() * layout.limbs().size());
    return new Capacity(
        roomFor(mostPeaks(), Capacity.LEAST.peaks, MAX_PEAKS),
        roomFor(limbs, Capacity.LEAST.limbs, MAX_LIMBS));
  }

  /** In the image's pixels, and in an order that does not depend on the device's. */
  Candidates toCandidates(double pixelSize) {
    List<Keypoint> peaks = new ArrayList<>();
    int[][] numbers = new int[parts][];
    for (int part = 0; part < parts; part++) {
      numbers[part] = new int[words[part]];
      for (long entry : inRowOrder(part)) {
        int at = peakAt(part, (int) entry);
        numbers[part][(int) entry] = peaks.size();
        peaks.add(
            new Keypoint(
                layout.parts().get(part),
                (float) (floatAt(at) * pixelSize),
                (float) (floatAt(at + 1) * pixelSize),
                floatAt(at + 2)));
      }
    }
    List<Candidates.Link> links = new ArrayList<>(limbCount());
    for (int i = 0, at = peakAt(parts, 0); i < limbCount(); i++, at += LIMB_WORDS) {
      int kind = words[at] >> (2 * PLACE_BITS);
      BodyLayout.Limb limb = layout.limbs().get(kind);
      int from = numbers[limb.from()][(words[at] >> PLACE_BITS) % MAX_PEAKS];
      int to = numbers[limb.to()][words[at] % MAX_PEAKS];
      links.add(Candidates.Link.of(peaks, kind, from, to, floatAt(at + 1)));
    }
    return new Candidates(peaks, links);
  }

  /** The low halves are the peaks' places in the list. */
  private long[] inRowOrder(int part) {
    long[] entries = new long[words[part]];
    for (int place = 0; place < entries.length; place++) {
      entries[place] = (long) words[peakAt(part, place) + 3] << 32 | place;
    }
    Arrays.sort(entries);
    return entries;
  }

  private int mostPeaks() {
    int most = 0;
    for (int part = 0; part < parts; part++) {
      most = Math.max(most, words[part]);
    }
    return most;
  }

  private int limbCount() {
    return words[parts];
  }

  private int peakAt(int part, int place) {
    return parts + 2 + (part * capacity.peaks + place) * PEAK_WORDS;
  }

  private float floatAt(int word) {
    return Float.intBitsToFloat(words[word]);
  }

  private static int roomFor(int count, int least, int most) {
    return Math.max(least, Math.min(most, 2 * Integer.highestOneBit(count + count / 4)));
  }
}
