package org.oclvision.net.convolution;

import java.util.List;
import org.oclvision.internal.ProgramSpec;

/**
 * One shape of work-group for kernels/net/convolution/tiled.cl. Its teams of 32 work-items lie down
 * the tile's pixels, across its channels, and in slices through the input channels, which is what
 * keeps a GPU busy on small layers.
 *
 * @param steps how many times a team takes 32 bytes of input channels in one stage, for each tap
 * @param loadingTeams further teams that only copy; with none, the others copy for themselves
 * @param buffers how many stages local memory holds
 */
record Tile(
    int patchPixels,
    int patchChannels,
    int teamsDown,
    int teamsAcross,
    int slices,
    int steps,
    int loadingTeams,
    int buffers,
    int localKilobytes) {

  static final int TEAM_SIZE = 32;
  static final int BLOCK = 32;
  static final int QUAD_BYTES = 16;

  /** For the biases, the slopes and the Ending. */
  static final int EXTRA_LOCAL_KILOBYTES = 2;

  static final List<Tile> FOR_TENSOR_CORES =
      List.of(
          new Tile(64, 64, 4, 2, 1, 1, 0, 3, 160),
          new Tile(64, 64, 2, 2, 1, 1, 0, 2, 100),
          new Tile(64, 64, 4, 1, 1, 1, 0, 3, 108),
          new Tile(64, 32, 4, 2, 1, 1, 0, 3, 108),
          new Tile(64, 32, 2, 2, 1, 1, 0, 2, 70),
          new Tile(64, 32, 2, 1, 4, 1, 0, 3, 210),
          new Tile(64, 32, 2, 1, 4, 1, 4, 3, 210),
          new Tile(32, 32, 4, 1, 2, 1, 4, 4, 200),
          new Tile(64, 32, 2, 1, 2, 1, 4, 4, 200),
          new Tile(64, 32, 4, 1, 2, 1, 4, 3, 220),
          new Tile(64, 32, 2, 2, 2, 1, 4, 3, 220),
          new Tile(64, 32, 4, 2, 1, 1, 4, 3, 220),
          new Tile(32, 32, 2, 2, 2, 4, 4, 4, 200),
          new Tile(64, 32, 2, 4, 1, 4, 4, 4, 200),
          new Tile(32, 32, 2, 1, 2, 1, 0, 2, 46));

  static final List<Tile> PORTABLE =
      List.of(
          new Tile(64, 32, 2, 2, 1, 1, 0, 1, 46),
          new Tile(64, 32, 2, 1, 4, 1, 0, 1, 46),
          new Tile(32, 32, 2, 1, 4, 1, 0, 1, 30),
          new Tile(32, 32, 1, 1, 2, 1, 0, 1, 14));

  int pixels() {
    return teamsDown * patchPixels;
  }

  int channels() {
    return teamsAcross * patchChannels;
  }

  int teams() {
    return teamsDown * teamsAcross * slices;
  }

  int groupSize() {
    return (teams() + loadingTeams) * TEAM_SIZE;
  }

  int stageQuads() {
    return 2 * steps * slices;
  }

  int weightQuads(int taps) {
    return stageQuads() * taps * channels();
  }

  /** How many input pixels fit into a buffer beside the weights of so many taps. */
  int cellsBeside(int taps) {
    return (localQuads() / buffers - weightQuads(taps)) / (stageQuads() + 1);
  }

  /** How many work-groups should share a compute unit that has this much local memory. */
  int groupsPerUnit(long localBytes) {
    return (int) Math.min(4, localBytes / 1024 / (localKilobytes + EXTRA_LOCAL_KILOBYTES));
  }

  ProgramSpec define(ProgramSpec program) {
    int sumQuads = pixels() * (channels() + 4) / 4;
    return program
        .define("PATCH_PIXELS", patchPixels)
        .define("PATCH_CHANNELS", patchChannels)
        .define("TEAMS_DOWN", teamsDown)
        .define("TEAMS_ACROSS", teamsAcross)
        .define("SLICES", slices)
        .define("STEPS", steps)
        .define("LOADING_TEAMS", loadingTeams)
        .define("BUFFERS", buffers)
        .define("LOCAL_QUADS", localQuads())
        .define("SUM_COPIES", Math.min(slices, Integer.highestOneBit(localQuads() / sumQuads)));
  }

  private int localQuads() {
    return localKilobytes * 1024 / QUAD_BYTES;
  }
}
