package org.oclvision.pose;

import static java.lang.Float.floatToIntBits;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.internal.Call;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Resource;
import org.oclvision.internal.ResourceCache;
import org.oclvision.internal.Session;
import org.oclvision.internal.Tuning;
import org.oclvision.internal.bindings.PoseMapKernels;
import org.oclvision.pose.Findings.Capacity;

/** Reads people from a network's outputs, which stay on the device. Thread-safe. */
final class MapReader implements AutoCloseable {
  private static final int KEPT_PROGRAMS = 24;

  /** With its halo it is 32 pixels wide, and lies over 8 cells. */
  private static final int TILE = 26;

  private record Key(BodyLayout layout, int scales) {}

  private final Session session;
  private final ResourceCache<Key, Resource<PoseMapKernels>> programs;

  /** What the last image needed, which the next probably needs too. */
  private volatile Capacity expected = Capacity.LEAST;

  MapReader(Session session, String owner) {
    this.session = session;
    this.programs = new ResourceCache<>(owner, KEPT_PROGRAMS);
  }

  /** Waits for the device. */
  PoseAnalysis read(Call call, Cells cells, Thresholds thresholds, PoseOptions options) {
    BodyLayout layout = cells.layout();
    Framing framing = cells.framing();
    List<HostImage> heatmaps = options.heatmaps() ? enlarge(call, cells) : List.of();
    Findings findings = search(call, cells, thresholds);

    long start = System.nanoTime();
    Candidates candidates = findings.toCandidates(framing.pixelSize());
    List<Person> people = Assembly.people(layout, candidates, thresholds);
    people = Assembly.mostProminent(people, options.maxPeople().orElse(people.size()));
    session.recordTime("assembly", Duration.ofNanos(System.nanoTime() - start));
    return new PoseAnalysis(
        layout,
        people,
        candidates.peaks(),
        framing.width(),
        framing.height(),
        framing.pixelSize(),
        heatmaps);
  }

  /** Lists that turn out too short are made longer, and filled again. */
  Findings search(Call call, Cells cells, Thresholds thresholds) {
    int[] maps = cells.framing().toWords(cells.layout());
    Capacity capacity = expected;
    while (true) {
      Findings findings = new Findings(cells.layout(), capacity);
      int[] rules = rules(cells.framing(), thresholds, capacity);
      kernels(call, cells)
          .search(call.job(), cells.memory(), maps, rules, call.write(findings.memory()));
      call.await();
      findings.requireUsable();
      capacity = findings.capacityNeeded();
      if (findings.isComplete()) {
        expected = capacity;
        return findings;
      }
    }
  }

  /** The images have their pixels after the call's next wait. */
  private List<HostImage> enlarge(Call call, Cells cells) {
    int width = cells.framing().width();
    int height = cells.framing().height();
    int channels = cells.layout().channels();
    HostImage all = HostImage.allocate(width, height * channels, PixelFormat.GRAY_FLOAT);
    int[] maps = cells.framing().toWords(cells.layout());
    kernels(call, cells).enlarge(call.job(), cells.memory(), maps, call.write(all));
    return IntStream.range(0, channels)
        .mapToObj(channel -> all.region(0, channel * height, width, height))
        .toList();
  }

  /** The struct Rules of kernels/pose/findings.h. */
  private static int[] rules(Framing framing, Thresholds thresholds, Capacity capacity) {
    double shortLength = Math.sqrt((double) framing.width() * framing.height()) / 150;
    return new int[] {
      capacity.peaks(),
      capacity.limbs(),
      floatToIntBits(thresholds.peak()),
      floatToIntBits((float) (0.5 / framing.pixelSize())),
      floatToIntBits(thresholds.field()),
      thresholds.fieldPercent(),
      floatToIntBits((float) shortLength),
      floatToIntBits(thresholds.peak() + 1e-6f)
    };
  }

  private PoseMapKernels kernels(Call call, Cells cells) {
    Key key = new Key(cells.layout(), cells.framing().inputs().size());
    return call.use(programs.get(call, key, () -> build(call, key)));
  }

  private Resource<PoseMapKernels> build(Call call, Key key) {
    Tuning tuning = session.tuning();
    int largestGroup = session.device().maxWorkGroupSize();
    int tileItems = Math.min(tuning.value("pose.TILE_ITEMS"), (int) Math.sqrt(largestGroup));
    int pairItems = Math.min(tuning.value("pose.PAIR_ITEMS"), largestGroup);
    int parts = key.layout.parts().size();
    String kinds =
        key.layout.limbs().stream()
            .map(limb -> "{%s, %s, %s}".formatted(limb.from(), limb.to(), limb.channel()))
            .collect(Collectors.joining(", "));
    ProgramSpec spec =
        new ProgramSpec("pose/pose.cl")
            .define("SCALES", key.scales)
            .define("PARTS", parts)
            .define("LIMB_KINDS", kinds)
            .define("PLACE_BITS", Findings.PLACE_BITS)
            .define("TILE", TILE)
            .define("TILE_ITEMS", tileItems)
            .define("PAIR_ITEMS", pairItems);
    int[] shape = {
      parts,
      key.layout.limbs().size(),
      TILE,
      tileItems,
      pairItems,
      tuning.value("pose.GROUPS_PER_LIMB"),
      Math.min(tuning.value("pose.ROW_ITEMS"), largestGroup)
    };
    return call.keep(PoseMapKernels.create(call.build(spec), shape), "pose kernels");
  }

  @Override
  public void close() {
    programs.close();
  }
}
