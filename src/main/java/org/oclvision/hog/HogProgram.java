package org.oclvision.hog;

import static org.oclvision.internal.Integers.ceilDiv;

import org.oclvision.ComputeDevice;
import org.oclvision.DeviceKind;
import org.oclvision.Schedule;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.internal.Call;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Tuning;
import org.oclvision.internal.bindings.HogKernels;

/** kernels/hog/hog.cl, specialised for one geometry and one device. */
final class HogProgram {
  private static final int MAX_WEIGHT_RUN = 16;

  private final HogGeometry geometry;
  private final Tuning tuning;
  private final TileShape tile;
  private final boolean pipelined;
  private final int packGroup;
  private final int scoreRows;
  private final int scorePatches;
  private final int scoreSlices;
  private final int weightRun;
  private final int weightPitch;

  HogProgram(HogGeometry geometry, ComputeDevice device, Tuning tuning) {
    this.geometry = geometry;
    this.tuning = tuning;
    tile = new TileShape(geometry, device, tuning);
    pipelined =
        device.kind() == DeviceKind.FPGA
            && tuning.schedule() == Schedule.CPU
            && PipelinedScoring.fits(geometry);
    int largestGroup = device.maxWorkGroupSize();
    packGroup = Math.min(tuning.value("hog.PACK_GROUP"), largestGroup);
    scoreRows = tuning.value("hog.SCORE_ROWS");
    scorePatches = Math.min(tuning.value("hog.SCORE_PATCHES"), largestGroup);
    int mostSlices = Math.min(tuning.value("hog.SCORE_SLICES"), largestGroup / scorePatches);
    scoreSlices = largestDivisor(geometry.blockLength(), mostSlices);
    weightRun = largestDivisor(geometry.blocksDown(), MAX_WEIGHT_RUN);
    weightPitch = ceilDiv(weightRun, 4) * 4;
  }

  HogGeometry geometry() {
    return geometry;
  }

  TileShape tile() {
    return tile;
  }

  /** Whether one work-item scores all the windows. */
  boolean isPipelined() {
    return pipelined;
  }

  /** A level with more block values than this is split into bands. */
  long bandValues() {
    return ((long) tuning.value("hog.PASS_MEGABYTES") << 20) / Float.BYTES;
  }

  /** How many block values to make before using them. */
  long passValues(long firstLevelValues) {
    return Math.min(bandValues(), tuning.value("hog.PASS_FIRST_LEVELS") * firstLevelValues);
  }

  int scoreGroups(Layer layer) {
    int across = layer.x().blocks() - geometry.blocksAcross() + 1;
    int down = layer.y().blocks() - geometry.blocksDown() + 1;
    return ceilDiv(ceilDiv(across, tile.lanes()) * ceilDiv(down, scoreRows), scorePatches);
  }

  /** How far the patches that overhang a layer read. */
  long valuesReadPast(Layer layer) {
    return (long) scoreRows * geometry.blockLength() * layer.x().blocks() + tile.lanes();
  }

  HogKernels build(Call call, boolean colour) {
    return HogKernels.create(
        call.context(),
        call.build(spec(colour)),
        tuning.value("hog.PACK_PIXELS"),
        packGroup,
        tile.group(),
        pipelined ? 1 : scorePatches * scoreSlices);
  }

  /** From OpenCV's order to the one in which the scoring kernel reads them. */
  float[] arranged(float[] weights) {
    if (pipelined) {
      return PipelinedScoring.arranged(weights, geometry);
    }
    int length = geometry.blockLength();
    int across = geometry.blocksAcross();
    int down = geometry.blocksDown();
    int runs = down / weightRun;
    float[] arranged = new float[length * runs * across * weightPitch];
    for (int i = 0; i < weights.length; i++) {
      int y = i / length % down;
      int run = (i % length * runs + y / weightRun) * across + i / length / down;
      arranged[run * weightPitch + y % weightRun] = weights[i];
    }
    return arranged;
  }

  /** Adds the defines of kernels/hog/plan.h. */
  static ProgramSpec withSizes(ProgramSpec spec, HogGeometry geometry) {
    return spec.define("BLOCK_WIDTH", geometry.block().width())
        .define("BLOCK_HEIGHT", geometry.block().height())
        .define("CELL_WIDTH", geometry.cell().width())
        .define("CELL_HEIGHT", geometry.cell().height())
        .define("BLOCKS_ACROSS", geometry.blocksAcross())
        .define("BLOCKS_DOWN", geometry.blocksDown())
        .define("BINS", geometry.bins());
  }

  private ProgramSpec spec(boolean colour) {
    Extent block = geometry.block();
    ProgramSpec spec =
        withSizes(new ProgramSpec("hog/hog.cl"), geometry)
            .purpose((colour ? "colour" : "grey") + " images with " + geometry)
            .define("CHANNELS", colour ? 3 : 1)
            .define("STRIDE_X", geometry.blockStride().width())
            .define("STRIDE_Y", geometry.blockStride().height())
            .define("SIGNED_GRADIENTS", geometry.signedGradients())
            .define("GAMMA", geometry.gamma())
            .defineFloats("CLIP", (float) Math.min(geometry.clip(), 1))
            .defineFloats("GAUSSIAN_ACROSS", gaussian(block.width()))
            .defineFloats("GAUSSIAN_DOWN", gaussian(block.height()))
            .define("PACK_PIXELS", tuning.value("hog.PACK_PIXELS"))
            .define("PIPELINED", pipelined)
            .define("SCORE_ROWS", scoreRows)
            .define("SCORE_PATCHES", scorePatches)
            .define("SCORE_SLICES", scoreSlices)
            .define("WEIGHT_RUN", weightRun)
            .define("WEIGHT_PITCH", weightPitch);
    tile.defineIn(spec);
    PipelinedScoring.defineIn(spec, geometry);
    if (tile.lanes() > 1 && geometry.gamma()) {
      spec.option("-cl-fp32-correctly-rounded-divide-sqrt");
    }
    // Spares a GPU the rescaling around each root and division.
    return tuning.schedule() == Schedule.CPU ? spec : spec.option("-cl-denorms-are-zero");
  }

  private float[] gaussian(int size) {
    float[] weights = new float[size];
    for (int i = 0; i < size; i++) {
      double sigmas = (i - size * 0.5) / geometry.sigma();
      weights[i] = (float) StrictMath.exp(-sigmas * sigmas / 2);
    }
    return weights;
  }

  private static int largestDivisor(int number, int most) {
    int divisor = most;
    while (number % divisor != 0) {
      divisor--;
    }
    return divisor;
  }
}
