package org.oclvision.hog;

import static org.oclvision.internal.Integers.ceilDiv;

import org.oclvision.PixelImage;
import org.oclvision.internal.Call;
import org.oclvision.internal.bindings.HogKernels;
import org.oclvision.internal.bindings.Region;

/** Makes one image's blocks and brings them to the host, with two passes under way at a time. */
final class BlockFeed {
  /** Boards transfer by DMA only what is aligned to this, in the host's memory and in their own. */
  static final int LINE_BYTES = 64;

  private static final int LINE_VALUES = LINE_BYTES / Float.BYTES;

  private final Call call;
  private final HogKernels kernels;
  private final HogEngine.Plan plan;
  private final int imageWidth;
  private final int bufferLines;
  private final Region packed;
  private final Region[] made = new Region[2];
  private final long[] addresses = new long[2];
  private final int[] downloads = new int[2];

  /** {@code pixels} is the image on the device. */
  BlockFeed(Call call, HogKernels kernels, HogEngine.Plan plan, PixelImage image, Region pixels) {
    this.call = call;
    this.kernels = kernels;
    this.plan = plan;
    imageWidth = image.width();
    bufferLines = ceilDiv((int) (plan.table().blockBytes() / Float.BYTES), LINE_VALUES);
    for (int slot = 0; slot < made.length; slot++) {
      made[slot] = bufferOn(call);
      long start = call.pinned((bufferLines + 1L) * LINE_BYTES);
      addresses[slot] = (start + LINE_BYTES - 1) & -LINE_BYTES;
    }
    // Resampling reads up to a row and a pixel past the image, with a weight of zero.
    packed = call.temporary(imageWidth, image.height() + 2, Integer.BYTES);
    kernels.pack(call.job(), pixels, HogEngine.channelsOf(image), packed, made[0]);
  }

  HogEngine.Plan plan() {
    return plan;
  }

  /** Room for any pass, a line to a row. */
  Region bufferOn(Call any) {
    return any.temporary(LINE_VALUES, bufferLines, Float.BYTES);
  }

  int lines(int pass) {
    return ceilDiv(plan.table().passes().get(pass).values(), LINE_VALUES);
  }

  /** Overwrites the host memory of the pass before the previous one. */
  void start(int pass) {
    int slot = pass % 2;
    call.naming(
        "making HOG blocks",
        () -> {
          kernels.makeBlocks(
              call.job(), call.use(plan.resource()), pass, packed, imageWidth, made[slot]);
          downloads[slot] =
              call.job().download(made[slot], 0, lines(pass), addresses[slot], LINE_BYTES);
        });
  }

  /** The address of a pass's blocks, once they have arrived. */
  long await(int pass) {
    call.naming("making HOG blocks", () -> call.job().awaitCommand(downloads[pass % 2]));
    return addresses[pass % 2];
  }
}
