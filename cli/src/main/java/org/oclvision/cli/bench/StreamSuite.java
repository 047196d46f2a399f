package org.oclvision.cli.bench;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.PinnedImage;
import org.oclvision.cli.scenes.RoomScene;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.cli.support.Owner;
import org.oclvision.cli.support.Units;
import org.oclvision.depth.DepthRegistration;
import org.oclvision.hog.Detection;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;

/** The rate of asynchronous calls on pinned frames of 1080p, beside that of blocking ones. */
final class StreamSuite implements Suite {
  private static final int WIDTH = 1920;
  private static final int HEIGHT = 1080;

  /** A burst is long enough that filling and draining the stream hardly count. */
  private static final double BURST_MILLIS = 100;

  private static final int SHORTEST_BURST = 4;

  @Override
  public String name() {
    return "stream";
  }

  @Override
  public void run(Bench bench) {
    HostImage street = StreetScene.draw(WIDTH, HEIGHT);
    try (Accelerator accelerator = bench.devices.open();
        HogDetector detector = HogDetector.create(accelerator, HogModel.people());
        Warper warper = Warper.create(accelerator);
        DepthRegistration registration = DepthRegistration.create(accelerator, RoomScene.CAMERAS)) {
      Rates rates = new Rates(bench, accelerator, new Owner());
      rates.detect(detector, street);
      Warp turn = Warp.rotate(30).interpolation(Interpolation.CUBIC);
      rates.write(
          "cubic warps",
          street,
          warper.apply(turn, street),
          (from, to) -> () -> warper.apply(turn, from, to),
          (from, to) -> warper.applyAsync(turn, from, to));
      HostImage depth = RoomScene.depth();
      rates.write(
          "depth registration",
          depth,
          registration.register(depth),
          (from, to) -> () -> registration.register(from, to),
          registration::registerAsync);
    }
  }

  private record Rates(Bench bench, Accelerator accelerator, Owner pinned) {
    void detect(HogDetector detector, HostImage scene) {
      List<PinnedImage> frames = ring(() -> pinnedCopy(scene));
      Map<Integer, CompletableFuture<List<Detection>>> latest = new HashMap<>();
      Section section =
          measure(
              "HOG people detection",
              () -> detector.detect(frames.get(0)),
              slot -> latest.put(slot, detector.detectAsync(frames.get(slot))));
      List<Detection> expected = detector.detect(scene);
      report(section, latest.values().stream().allMatch(boxes -> boxes.join().equals(expected)));
    }

    void write(
        String job,
        HostImage source,
        HostImage expected,
        BiFunction<PinnedImage, PinnedImage, Runnable> blocking,
        BiFunction<PinnedImage, PinnedImage, CompletableFuture<PinnedImage>> asynchronous) {
      List<PinnedImage> from = ring(() -> pinnedCopy(source));
      List<PinnedImage> to = ring(() -> pinnedLike(expected));
      Map<Integer, CompletableFuture<PinnedImage>> latest = new HashMap<>();
      Section section =
          measure(
              job,
              blocking.apply(from.get(0), pinnedLike(expected)),
              slot -> latest.put(slot, asynchronous.apply(from.get(slot), to.get(slot))));
      byte[] bytes = expected.toByteArray();
      report(
          section,
          latest.values().stream().allMatch(out -> Arrays.equals(out.join().toByteArray(), bytes)));
    }

    private Section measure(String job, Runnable blocking, IntConsumer submit) {
      Section section =
          new Section(
              "A stream of %s at 1920x1080, pinned".formatted(job),
              accelerator.device().toString());
      Timing single = bench.stopwatch.time(blocking);
      int burst = Math.max(SHORTEST_BURST, (int) (BURST_MILLIS / single.medianMs()));
      Timing streamed =
          bench
              .stopwatch
              .time(
                  accelerator,
                  () -> {
                    for (int frame = 0; frame < burst; frame++) {
                      submit.accept(frame % slots());
                    }
                  })
              .each(burst);
      section.ours("oclvision, " + bench.devices.framesInFlight() + " in flight", streamed);
      section.ours("oclvision, blocking", single);
      section.facts().put("Frames a second", Units.rounded(1000 / streamed.medianMs()));
      return section;
    }

    private void report(Section section, boolean same) {
      section.check(
          same, "streamed results " + (same ? "equal" : "differ from") + " blocking ones");
      bench.report(section);
      pinned.close();
    }

    private int slots() {
      return bench.devices.framesInFlight() + 1;
    }

    private List<PinnedImage> ring(Supplier<PinnedImage> image) {
      return Stream.generate(image).limit(slots()).toList();
    }

    private PinnedImage pinnedLike(HostImage image) {
      return pinned.own(accelerator.allocatePinned(image.width(), image.height(), image.format()));
    }

    private PinnedImage pinnedCopy(HostImage image) {
      return pinned.own(Bench.pinnedCopy(accelerator, image));
    }
  }
}
