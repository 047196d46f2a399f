package org.oclvision.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.testng.annotations.AfterMethod;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.Test;

@SuppressWarnings("FutureReturnValueIgnored") // What the callbacks do is what is checked.
@Test(timeOut = 60_000)
public class FrameQueueTest {
  private static final int CAPACITY = 3;

  private FrameQueue queue;
  private CompletableFuture<String> gate;

  @BeforeMethod
  public void open() {
    queue = new FrameQueue("queue", CAPACITY);
    gate = new CompletableFuture<>();
  }

  @AfterMethod
  public void close() {
    gate.complete("late");
    queue.close();
  }

  public void callbacksRunInOrderAndTheBoundHolds() {
    Random random = new Random(1);
    List<Integer> seen = new ArrayList<>();
    AtomicInteger delivered = new AtomicInteger();
    for (int i = 0; i < 500; i++) {
      int frame = i;
      long nanos = random.nextInt(300_000);
      var attached = new CompletableFuture<Void>();
      submit(
              () -> {
                attached.join();
                LockSupport.parkNanos(nanos);
                return frame;
              })
          .thenAccept(
              result -> {
                seen.add(result);
                delivered.incrementAndGet();
              });
      assertThat(frame + 1 - delivered.get()).isLessThanOrEqualTo(CAPACITY);
      attached.complete(null);
    }
    queue.drain();
    assertThat(seen).isEqualTo(IntStream.range(0, 500).boxed().toList());
  }

  public void aLaterFrameRunsMeanwhileButCompletesAfter() {
    var ran = new CompletableFuture<Void>();
    var first = submit(gate::join);
    var second = submit(() -> ran.complete(null));
    ran.join();
    assertThat(second).isNotDone();
    gate.complete("open");
    assertThat(second.join()).isTrue();
    assertThat(first).isCompletedWithValue("open");
  }

  public void aFailureBelongsToItsFrameAlone() {
    var failed = submit(() -> Integer.parseInt("x"));
    assertThat(submit(() -> 2).join()).isEqualTo(2);
    assertThatThrownBy(failed::join).hasCauseInstanceOf(NumberFormatException.class);
  }

  public void framesThatShareAnImageRunInTurn() {
    HostImage image = HostImage.allocate(8, 8, PixelFormat.GRAY8);
    HostImage other = HostImage.allocate(8, 8, PixelFormat.GRAY8);
    var unrelatedRan = new CompletableFuture<Void>();
    var written = queue.write(other, image, gate::join);
    var reader = queue.submit(Footprint.reading(image.region(1, 1, 2, 2)), gate::isDone);
    var unrelated = queue.submit(Footprint.reading(other), () -> unrelatedRan.complete(null));
    unrelatedRan.join();
    gate.complete("open");
    assertThat(reader.join()).isTrue();
    assertThat(written.join()).isSameAs(image);
    assertThat(unrelated.join()).isTrue();
  }

  public void callbacksMaySubmitWithoutEnd() {
    assertThat(countDown(3_000).join()).isZero();
  }

  public void aCallbackMaySubmitToAFullQueue() {
    List<CompletableFuture<String>> chains = new ArrayList<>();
    for (int i = 0; i < CAPACITY; i++) {
      chains.add(submit(gate::join).thenCompose(text -> submit(() -> text + "!")));
    }
    gate.complete("open");
    assertThat(chains).map(CompletableFuture::join).containsOnly("open!");
  }

  public void callbacksMaySubmitToEachOthersFullQueues() {
    FrameQueue other = new FrameQueue("other queue", CAPACITY);
    List<CompletableFuture<String>> chains = new ArrayList<>();
    for (int i = 0; i < CAPACITY; i++) {
      chains.add(
          submit(gate::join)
              .thenCompose(text -> other.submit(Footprint.UNKNOWN, () -> text + "!")));
      chains.add(
          other
              .submit(Footprint.UNKNOWN, gate::join)
              .thenCompose(text -> submit(() -> text + "!")));
    }
    gate.complete("open");
    assertThat(chains).map(CompletableFuture::join).containsOnly("open!");
    other.close();
  }

  public void aFrameMayWaitForAFrameOfItsOwn() {
    assertThat(submit(() -> submit(() -> 7).join()).join()).isEqualTo(7);
  }

  public void aCallbackThatWaitsForALaterFrameIsRefused() {
    var waiting = submit(gate::join).thenApply(text -> submit(() -> 1).join());
    gate.complete("open");
    queue.drain();
    assertThatThrownBy(waiting::join).hasMessageContaining("cannot wait for a later frame");
  }

  public void theResultOfACancelledFrameIsDiscarded() {
    var started = new CompletableFuture<Void>();
    List<String> discarded = new ArrayList<>();
    CompletableFuture<String> frame =
        queue.submit(
            Footprint.UNKNOWN,
            () -> {
              started.complete(null);
              return gate.join();
            },
            discarded::add);
    started.join();
    frame.cancel(true);
    gate.complete("unwanted");
    queue.drain();
    assertThat(discarded).containsExactly("unwanted");
  }

  public void closingFinishesTheFramesAndKeepsAnInterrupt() {
    Thread.currentThread().interrupt();
    List<CompletableFuture<Integer>> frames =
        IntStream.range(0, 20).mapToObj(frame -> submit(() -> frame)).toList();
    queue.close();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(frames).allMatch(CompletableFuture::isDone);
    assertThatIllegalStateException()
        .isThrownBy(() -> submit(() -> 1).join())
        .withMessage("the queue is closed");
  }

  private CompletableFuture<Integer> countDown(int left) {
    var end = new CompletableFuture<Integer>();
    step(left, end);
    return end;
  }

  private void step(int left, CompletableFuture<Integer> end) {
    var attached = new CompletableFuture<Integer>();
    submit(attached::join)
        .thenAccept(
            now -> {
              if (now == 0) {
                end.complete(now);
              } else {
                step(now - 1, end);
              }
            });
    attached.complete(left);
  }

  private <R> CompletableFuture<R> submit(Supplier<R> work) {
    return queue.submit(Footprint.UNKNOWN, work);
  }
}
