package org.oclvision.net.convolution;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.Grid;
import org.oclvision.net.launch.Launches;
import org.oclvision.net.launch.Link;

/**
 * A layer as kernels/net/convolution/hopper/layers.h takes it.
 *
 * @param entries one for each member, all of one length
 * @param teams how many warpgroups multiply
 */
@SuppressWarnings("ArrayRecordComponent") // Only ever handed on.
record ChainLink(
    int[] tiling, int memberTiles, List<int[]> entries, Buffer weights, int teams, int longestChain)
    implements Link {
  /** The kernel has a parameter for each layer's weights. */
  static final int LONGEST = 16;

  /** Every buffer that is named makes a launch dearer for the host, used or not. */
  private static final int[] NULL_BUFFER = new int[2];

  private static final int LAYER_WORDS = 36;
  private static final int COUNTER_WORDS = 64;
  private static final int WARPGROUP = 128;

  @Override
  public Invocation invocationOf(List<Link> chain, Launches launches) {
    List<ChainLink> links = chain.stream().map(ChainLink.class::cast).toList();
    IntStream.Builder layers = IntStream.builder();
    int tiles = 0;
    int firstEntry = links.size() * LAYER_WORDS;
    for (ChainLink link : links) {
      int entryWords = link.entries.get(0).length;
      IntStream.of(link.tiling).forEach(layers);
      layers.add(link.memberTiles).add(link.entries.size()).add(firstEntry).add(entryWords);
      // Padding, to keep the entries aligned.
      layers.add(0).add(0).add(0);
      tiles = Math.addExact(tiles, link.memberTiles * link.entries.size());
      firstEntry += entryWords * link.entries.size();
    }
    IntStream words =
        links.stream().flatMap(link -> link.entries.stream()).flatMapToInt(IntStream::of);
    Buffer table = launches.table(IntStream.concat(layers.build(), words).toArray());

    Object counters = links.size() > 1 ? launches.counters(COUNTER_WORDS) : NULL_BUFFER;
    List<Object> arguments =
        new ArrayList<>(List.of(Buffer.ARENA, links.size(), tiles, table, counters));
    for (int i = 0; i < LONGEST; i++) {
      arguments.add(i < links.size() ? links.get(i).weights : NULL_BUFFER);
    }
    int groups = Math.min(tiles, launches.device().computeUnits());
    return new Invocation(
        "convolve_chain", Grid.ofGroups(groups, 1, 1, (teams + 1) * WARPGROUP), arguments);
  }
}
