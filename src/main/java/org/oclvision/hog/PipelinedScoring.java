package org.oclvision.hog;

import org.oclvision.internal.ProgramSpec;

/** What kernels/hog/scores_pipelined.h needs. None of it depends on the device. */
final class PipelinedScoring {
  /** Each block of a window is a multiplier on the chip. */
  private static final int MAX_BLOCKS = 512;

  private static final int MAX_WEIGHTS = 16_384;
  private static final int SUMS_ON_CHIP = 4096;

  private PipelinedScoring() {}

  static boolean fits(HogGeometry geometry) {
    return geometry.blocksAcross() * geometry.blocksDown() <= MAX_BLOCKS
        && geometry.descriptorLength() <= MAX_WEIGHTS;
  }

  /** The program that does nothing but score. */
  static ProgramSpec alone(HogGeometry geometry) {
    if (!fits(geometry)) {
      throw new IllegalArgumentException(
          "a scoring device takes windows of up to %s blocks and %s weights, not %s and %s"
              .formatted(
                  MAX_BLOCKS,
                  MAX_WEIGHTS,
                  geometry.blocksAcross() * geometry.blocksDown(),
                  geometry.descriptorLength()));
    }
    ProgramSpec spec = HogProgram.withSizes(new ProgramSpec("hog/scoring.cl"), geometry);
    return defineIn(spec, geometry)
        .define("LANES", 1)
        .purpose(
            "windows of %sx%s blocks of %s pixels, with %s cells and %s bins"
                .formatted(
                    geometry.blocksAcross(),
                    geometry.blocksDown(),
                    geometry.block(),
                    geometry.cell(),
                    geometry.bins()));
  }

  static ProgramSpec defineIn(ProgramSpec spec, HogGeometry geometry) {
    return spec.define("STRIP_WINDOWS", SUMS_ON_CHIP / geometry.blocksDown());
  }

  /** From OpenCV's order, which is block by block, to value by value. */
  static float[] arranged(float[] weights, HogGeometry geometry) {
    int length = geometry.blockLength();
    int blocks = weights.length / length;
    float[] arranged = new float[weights.length];
    for (int i = 0; i < weights.length; i++) {
      arranged[i % length * blocks + i / length] = weights[i];
    }
    return arranged;
  }
}
