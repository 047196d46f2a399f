package org.oclvision.net.launch;

import static org.oclvision.internal.Integers.ceilDiv;

/** How many work-groups a launch has along each dimension, and the shape of one. */
public record Grid(int groupsX, int groupsY, int groupsZ, int itemsX, int itemsY, int itemsZ) {
  public static Grid ofGroups(int groupsX, int groupsY, int groupsZ, int groupSize) {
    return new Grid(groupsX, groupsY, groupsZ, groupSize, 1, 1);
  }

  /** At least this many work-items in a row; the kernel skips the surplus. */
  public static Grid covering(int items, int groupSize) {
    return ofGroups(ceilDiv(items, groupSize), 1, 1, groupSize);
  }

  int[] toWords() {
    return new int[] {groupsX, groupsY, groupsZ, itemsX, itemsY, itemsZ};
  }
}
