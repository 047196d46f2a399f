package org.oclvision.net.convolution;

/** What a Hopper's compute unit spends on a tile, in cycles. Fitted to layers timed on an H100. */
record TileCosts(
    double perProduct,
    double perProductChannel,
    double perWeightQuad,
    double perCell,
    double perInputQuad,
    double handingOver,
    double perEnding,
    double perResult) {
  static final TileCosts OF_HALVES = new TileCosts(34, 0.2, 0.29, 0.75, 0.42, 100, 1250, 0.18);
  static final TileCosts OF_FLOATS = new TileCosts(28, 0.76, 0.46, 0, 0.5, 430, 850, 0.3);

  private static final double PER_SLICE = 350;

  /** A patch of more sums than this is finished in parts, with too few registers. */
  private static final int ROOMY_PATCH = 64 * 128;

  private static final double CROWDING = 3700;

  double ofStage(Tiling tiling) {
    Tile tile = tiling.tile();
    int products = tiling.taps() * tile.steps() * tile.teams() * tile.patchPixels() / 64;
    double multiplying = products * (perProduct + perProductChannel * tile.patchChannels());
    double loading =
        perWeightQuad * tile.weightQuads(tiling.taps())
            + tiling.cells() * (perCell + perInputQuad * tile.stageQuads());
    return Math.max(multiplying, loading) + handingOver;
  }

  double ofEnding(Tile tile) {
    return perEnding
        + PER_SLICE * tile.slices()
        + perResult * tile.pixels() * tile.channels()
        + (tile.patchPixels() * tile.patchChannels() > ROOMY_PATCH ? CROWDING : 0);
  }
}
