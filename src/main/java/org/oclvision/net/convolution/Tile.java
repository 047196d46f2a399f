package org.oclvision.net.convolution;

import java.util.List;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Tuning;

/**
 * The shape of what one work-group computes. Its teams each sum a patch. They lie down the tile's
 * pixels, across its channels, and in slices through the input channels, which keeps a GPU busy on
 * small layers.
 *
 * @param steps how many times a team takes 32 bytes of input channels in one stage, for each tap
 * @param buffers how many stages local memory holds
 * @param localKilobytes for those buffers; on Hopper, two slices need more to join their sums
 */
record Tile(
    int patchPixels,
    int patchChannels,
    int teamsDown,
    int teamsAcross,
    int slices,
    int steps,
    int buffers,
    int localKilobytes) {

  static final int QUAD_BYTES = 16;

  static final List<Tile> PORTABLE =
      List.of(
          new Tile(64, 32, 2, 2, 1, 1, 1, 46),
          new Tile(64, 32, 2, 1, 4, 1, 1, 46),
          new Tile(32, 32, 2, 1, 4, 1, 1, 30),
          new Tile(32, 32, 1, 1, 2, 1, 1, 14));

  static final List<Tile> FOR_TENSOR_CORES =
      List.of(new Tile(64, 32, 2, 2, 1, 1, 2, 46), new Tile(32, 32, 2, 1, 2, 1, 2, 46));

  static final List<Tile> FOR_WARPGROUPS_OF_HALVES =
      List.of(
          new Tile(128, 128, 2, 1, 1, 1, 4, 216),
          new Tile(64, 128, 2, 1, 1, 1, 4, 216),
          new Tile(128, 64, 2, 1, 1, 1, 4, 216),
          new Tile(128, 64, 2, 1, 1, 2, 3, 216),
          new Tile(64, 64, 2, 1, 1, 2, 4, 216),
          new Tile(64, 32, 2, 1, 1, 2, 6, 216),
          new Tile(64, 64, 1, 1, 2, 1, 4, 200),
          new Tile(64, 32, 1, 1, 1, 4, 4, 216),
          new Tile(64, 128, 2, 1, 1, 4, 4, 216),
          new Tile(128, 64, 2, 1, 1, 4, 4, 216),
          new Tile(64, 64, 2, 1, 1, 4, 6, 216),
          new Tile(64, 128, 1, 1, 2, 2, 6, 180),
          new Tile(64, 64, 1, 1, 2, 4, 5, 200),
          new Tile(64, 32, 1, 1, 1, 8, 6, 216));

  /** Floats need twice the registers for their sums, and twice the room for their weights. */
  static final List<Tile> FOR_WARPGROUPS_OF_FLOATS =
      List.of(
          new Tile(128, 64, 2, 1, 1, 1, 4, 216),
          new Tile(64, 64, 3, 1, 1, 1, 4, 216),
          new Tile(64, 64, 2, 1, 1, 1, 4, 216),
          new Tile(64, 64, 2, 1, 1, 2, 4, 216),
          new Tile(64, 32, 2, 1, 1, 2, 4, 216),
          new Tile(64, 32, 1, 2, 1, 2, 4, 216),
          new Tile(64, 128, 2, 1, 1, 4, 4, 216),
          new Tile(64, 32, 1, 1, 1, 8, 6, 216),
          new Tile(64, 32, 1, 2, 1, 8, 4, 216),
          new Tile(64, 64, 1, 1, 2, 1, 2, 200));

  /** All of them, unless the tuning forces one. */
  static List<Tile> allowed(List<Tile> tiles, Tuning tuning) {
    int forced = tuning.value("convolution.TILE");
    return forced < 0 ? tiles : List.of(tiles.get(forced % tiles.size()));
  }

  int pixels() {
    return teamsDown * patchPixels;
  }

  int channels() {
    return teamsAcross * patchChannels;
  }

  int teams() {
    return teamsDown * teamsAcross * slices;
  }

  int stageQuads() {
    return 2 * steps * slices;
  }

  int localQuads() {
    return localKilobytes * 1024 / QUAD_BYTES;
  }

  int weightQuads(int taps) {
    return stageQuads() * taps * channels();
  }

  /** How many input pixels fit into a buffer beside the weights of so many taps. */
  int cellsBeside(int taps) {
    return (localQuads() / buffers - weightQuads(taps)) / (stageQuads() + 1);
  }

  ProgramSpec define(ProgramSpec program) {
    return program
        .define("PATCH_PIXELS", patchPixels)
        .define("PATCH_CHANNELS", patchChannels)
        .define("TEAMS_DOWN", teamsDown)
        .define("TEAMS_ACROSS", teamsAcross)
        .define("SLICES", slices)
        .define("STEPS", steps)
        .define("BUFFERS", buffers)
        .define("LOCAL_QUADS", localQuads());
  }
}
