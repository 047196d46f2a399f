package org.oclvision.warp;

import java.nio.IntBuffer;
import org.oclvision.PixelFormat;

/** The words of one launch, as native/warp/warp_kernels.cpp reads them. */
final class WarpArguments {
  /** Most drivers take no more work-groups than this down a launch. */
  static final int MAX_GROUPS_DOWN = 65_535;

  private static final int BORDER = 4;
  private static final int BOX = BORDER + 5;
  private static final int MAPPING = BOX + 6;
  private static final int HAS_PICKED_ROWS = MAPPING + 18;
  private static final int LENGTH = MAPPING + 36;

  private final IntBuffer words = IntBuffer.allocate(LENGTH);

  WarpArguments(Mapping mapping, Border border, PixelFormat format) {
    border.put(words.position(BORDER), format);
    mapping.put(words.position(MAPPING));
  }

  WarpArguments box(SourceBox box) {
    box.put(words.position(BOX));
    return this;
  }

  /** Says that the source is just the {@link Mapping.Affine#rowsRead}. */
  void pickedRows() {
    words.put(HAS_PICKED_ROWS, 1);
  }

  /** For so many work-groups of this shape. */
  int[] onGroups(int across, int down, int groupColumns, int groupRows) {
    words.position(0).put(across * groupColumns).put(down * groupRows);
    return words.put(groupColumns).put(groupRows).array();
  }
}
