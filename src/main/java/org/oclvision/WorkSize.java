package org.oclvision;

import java.util.Arrays;
import java.util.List;

/**
 * How many work-items a launch has, in one to three dimensions.
 *
 * @param groupSize the size of a work-group in each dimension; empty to leave it to the driver
 */
public record WorkSize(List<Integer> items, List<Integer> groupSize) {
  /** Checks that the groups divide the work-items, as OpenCL 1.2 requires. */
  public WorkSize {
    items = List.copyOf(items);
    groupSize = List.copyOf(groupSize);
    if (items.isEmpty() || items.size() > 3 || items.stream().anyMatch(size -> size < 1)) {
      throw new IllegalArgumentException(
          "a work size is one to three positive numbers, not " + items);
    }
    if (!groupSize.isEmpty() && !divides(groupSize, items)) {
      throw new IllegalArgumentException(
          "work-groups of " + groupSize + " do not divide " + items + " work-items");
    }
  }

  /** Exactly this many work-items, in groups of the driver's choosing. */
  public static WorkSize of(int... items) {
    return new WorkSize(Arrays.stream(items).boxed().toList(), List.of());
  }

  /** The same work-items, in groups that must divide them. */
  public WorkSize inGroupsOf(int... sizes) {
    return new WorkSize(items, Arrays.stream(sizes).boxed().toList());
  }

  private static boolean divides(List<Integer> group, List<Integer> items) {
    boolean divides = group.size() == items.size();
    for (int i = 0; divides && i < items.size(); i++) {
      divides = group.get(i) > 0 && items.get(i) % group.get(i) == 0;
    }
    return divides;
  }
}
