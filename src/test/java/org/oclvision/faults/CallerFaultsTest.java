package org.oclvision.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.oclvision.faults.Feature.FRAME;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.bytedeco.javacpp.PointerScope;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorPool;
import org.oclvision.ComputeDevice;
import org.oclvision.ComputeProgram;
import org.oclvision.HostImage;
import org.oclvision.PinnedImage;
import org.oclvision.ResourceUsage;
import org.oclvision.Schedule;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.Concurrently;
import org.oclvision.testing.Garbage;
import org.oclvision.testing.TempFolder;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** What a careless caller may do, to every feature, each in a child. */
public class CallerFaultsTest {
  private static final Logger LOG = Logger.getLogger("org.oclvision");

  @Test(groups = "slow", dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void closeRacingWithCallsEndsInRightResultsOrAnException(Schedule schedule) {
    survives(child().environment("OCLVISION_SCHEDULE", schedule.name()), "close");
  }

  @Test(groups = "slow")
  public void whatIsDroppedUnclosedIsReleasedButNotWhileInUse() {
    survives(child(), "drop");
  }

  @Test(groups = "slow")
  public void aCallersPointerScopeFreesNothingOfOurs() {
    survives(child(), "scope");
  }

  /** With empty caches, so that libraries are unpacked and programs built, written and read. */
  @Test(groups = "slow")
  public void anInterruptedThreadGetsItsResultsAndKeepsItsFlag() {
    try (TempFolder folder = new TempFolder()) {
      survives(
          child()
              .option("-Dorg.bytedeco.javacpp.cachedir=" + folder.resolve("javacpp"))
              .environment("OCLVISION_CACHE", folder.resolve("programs").toString()),
          "interrupt");
    }
  }

  private static ChildJvm child() {
    return new ChildJvm(CallerFaultsTest.class);
  }

  private static void survives(ChildJvm child, String fault) {
    assertThat(child.run(fault)).contains("survived").doesNotContain("Exception");
  }

  public static void main(String[] arguments) {
    switch (arguments[0]) {
      case "close" -> raceEveryClose();
      case "drop" -> dropEverything();
      case "scope" -> workInScopes();
      default -> workWhileInterrupted();
    }
    System.out.println("survived");
  }

  private static void raceEveryClose() {
    racePoolsClose();
    for (Feature feature : Feature.values()) {
      int expected = feature.expected(TestDevices.best(), FRAME);
      // With no frames first, the close meets the calls that build kernels and plans.
      for (int framesFirst : new int[] {0, 1, 6}) {
        for (boolean wholeDevice : new boolean[] {false, true}) {
          try (Accelerator device = Accelerator.open()) {
            Workload workload = feature.open(device);
            race(workload, wholeDevice ? device::close : workload::close, framesFirst, expected);
          }
        }
      }
    }
  }

  private static void racePoolsClose() {
    int expected = Feature.HOG.expected(TestDevices.best(), FRAME);
    ComputeDevice device = TestDevices.best().device();
    AcceleratorPool<Workload> pool =
        AcceleratorPool.open(List.of(device, device), Feature.HOG::open);
    Function<HostImage, CompletableFuture<Integer>> submit =
        image -> pool.submit(hog -> hog.run(image));
    race(
        new Workload(image -> Workload.await(submit.apply(image)), submit, pool::close),
        pool::close,
        6,
        expected);
  }

  /**
   * Two threads close. Until they are told so, two make blocking calls and two asynchronous ones.
   */
  private static void race(Workload workload, Runnable close, int framesFirst, int expected) {
    Semaphore frames = new Semaphore(0);
    Concurrently.run(
        6,
        thread -> {
          if (thread < 2) {
            frames.acquireUninterruptibly(framesFirst);
            frames.release(framesFirst);
            close.run();
            return;
          }
          assertThatIllegalStateException()
              .isThrownBy(
                  () -> {
                    while (true) {
                      try {
                        assertThat(thread < 4 ? List.of(workload.run(FRAME)) : burst(workload))
                            .containsOnly(expected);
                      } finally {
                        frames.release();
                      }
                    }
                  })
              .withMessageEndingWith(" is closed");
        });
  }

  /** One frame more than may be in flight, so that the last has to wait for room. */
  private static List<Integer> burst(Workload workload) {
    List<CompletableFuture<Integer>> frames =
        Stream.generate(() -> workload.start(FRAME)).limit(5).toList();
    return frames.stream().map(Workload::await).toList();
  }

  private static void dropEverything() {
    List<String> warnings = new CopyOnWriteArrayList<>();
    LOG.setFilter(warning -> !warnings.add(String.valueOf(warning.getParameters()[0])));
    for (Feature feature : Feature.values()) {
      Accelerator device = Accelerator.open();
      int expected = feature.expected(device, FRAME);
      ResourceUsage tidy = device.usage();
      whileRepeating(
          worker -> System.gc(),
          () -> assertThat(feature.open(device).run(FRAME)).isEqualTo(expected));
      Garbage.collectUntil(() -> device.usage().liveObjects() <= tidy.liveObjects());
      assertThat(device.usage().deviceBytes()).as("%s", feature).isEqualTo(tidy.deviceBytes());
      device.close();

      warnings.clear();
      whileRepeating(
          worker -> System.gc(),
          () -> assertThat(burst(feature.open(Accelerator.open()))).containsOnly(expected));
      Garbage.collectUntil(() -> warnings.contains("accelerator"));
    }
  }

  private static void workInScopes() {
    Accelerator device;
    List<Workload> workloads = new ArrayList<>();
    List<Integer> inside = new ArrayList<>();
    PinnedImage pinned;
    ByteBuffer lent;
    try (PointerScope scope = new PointerScope()) {
      device = Accelerator.open();
      for (Feature feature : Feature.values()) {
        Workload workload = feature.open(device);
        workloads.add(workload);
        inside.add(workload.run(FRAME));
      }
      pinned = device.allocatePinned(FRAME.width(), FRAME.height(), FRAME.format());
      lent = pinned.buffer();
    }
    FRAME.copyTo(pinned);
    assertThat(lent).isEqualTo(FRAME.buffer());
    for (Feature feature : Feature.values()) {
      Workload workload = workloads.get(feature.ordinal());
      assertThat(feature.expected(device, FRAME))
          .isEqualTo(inside.get(feature.ordinal()))
          .isEqualTo(workload.run(FRAME));
      try (PointerScope scope = new PointerScope()) {
        int live = device.usage().liveObjects();
        workload.close();
        assertThat(device.usage().liveObjects()).as("%s", feature).isLessThan(live);
      }
    }
    device.close();
  }

  private static void workWhileInterrupted() {
    List<Integer> results = new ArrayList<>();
    Thread.currentThread().interrupt();
    whileRepeating(Thread::interrupt, () -> results.addAll(useFeaturesAndFiles()));
    // Now that nothing sets the flag again, a step that cleared it would show.
    assertThat(useFeaturesAndFiles()).isEqualTo(results);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(useFeaturesAndFiles()).isEqualTo(results);
  }

  /** Networks and poses write their models, and read them. */
  private static List<Integer> useFeaturesAndFiles() {
    try (Accelerator device = Accelerator.open();
        TempFolder folder = new TempFolder()) {
      List<Integer> results =
          Stream.of(Feature.values()).map(feature -> feature.expected(device, FRAME)).toList();

      for (Feature feature : Feature.values()) {
        try (Workload workload = feature.open(device)) {
          assertThat(burst(workload)).containsOnly(results.get(feature.ordinal()));
        }
      }

      ImageFiles.write(folder.resolve("frame.png"), FRAME);
      assertThat(ImageFiles.read(folder.resolve("frame.png")).buffer()).isEqualTo(FRAME.buffer());

      String source = "kernel void idle(global int* unused) {}";
      try (ComputeProgram built = device.compile(source);
          ComputeProgram cached = device.compile(source)) {
        assertThat(cached.origin()).isEqualTo(ComputeProgram.Origin.CACHE);
        built.save(folder.resolve("idle.bin"));
      }
      try (ComputeProgram loaded = device.loadProgram(folder.resolve("idle.bin"))) {
        assertThat(loaded.kernelNames()).containsExactly("idle");
      }
      return results;
    }
  }

  /** Another thread does something to this one every few milliseconds, until the work ends. */
  private static void whileRepeating(Consumer<Thread> disturbance, Runnable work) {
    Thread worker = Thread.currentThread();
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> disturbing =
        CompletableFuture.runAsync(
            () -> {
              while (!done.get()) {
                disturbance.accept(worker);
                LockSupport.parkNanos(3_000_000);
              }
            });
    try {
      work.run();
    } finally {
      done.set(true);
      disturbing.join();
    }
  }
}
