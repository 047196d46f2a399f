package org.oclvision.spark;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.oclvision.spark.Local.SPARK;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.OclVisionException;
import org.oclvision.PixelFormat;
import org.oclvision.hog.HogModel;
import org.oclvision.testing.TempFolder;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.Test;

/**
 * Retries, overlap, memory and the cache, seen through a feature that reports what happens to it.
 */
public class PipelineTest {
  private static final List<Engine> BUILT = new CopyOnWriteArrayList<>();
  private static final AtomicInteger DECODED = new AtomicInteger();
  private static final AtomicInteger FINISHED = new AtomicInteger();
  private static final AtomicInteger MOST_IN_FLIGHT = new AtomicInteger();
  private static volatile IntConsumer onDecode;
  private static volatile IntConsumer onDevice;

  private static final class Engine implements AutoCloseable {
    final Accelerator accelerator;
    volatile boolean closed;

    Engine(Accelerator accelerator) {
      this.accelerator = accelerator;
      BUILT.add(this);
    }

    @Override
    public void close() {
      closed = true;
    }
  }

  /** A file is a number as text, and so is the result. */
  private record Probe(String name, long resultBytes)
      implements Feature<Engine, Integer>, Recipe<Engine> {
    @Override
    public Recipe<Engine> recipe() {
      return this;
    }

    @Override
    public Engine build(Accelerator accelerator) {
      return new Engine(accelerator);
    }

    @Override
    public StructType fields() {
      return new StructType().add("number", DataTypes.IntegerType);
    }

    @Override
    public HostImage decode(byte[] file, long maxPixels) {
      int number = Integer.parseInt(new String(file));
      MOST_IN_FLIGHT.accumulateAndGet(DECODED.incrementAndGet() - FINISHED.get(), Math::max);
      onDecode.accept(number);
      return HostImage.allocate(number + 1, 1, PixelFormat.GRAY8);
    }

    @Override
    public long admit(Engine engine, HostImage image, long maxPixels) {
      return resultBytes;
    }

    @Override
    public Integer run(Engine engine, HostImage image) {
      onDevice.accept(image.width() - 1);
      return image.width() - 1;
    }

    @Override
    public List<Object> values(HostImage image, Integer number) {
      FINISHED.incrementAndGet();
      return List.of(number);
    }
  }

  /** Local files, behind a connection that drops the first time. */
  public static final class FlakyFileSystem extends RawLocalFileSystem {
    static final AtomicInteger OPENED = new AtomicInteger();

    @Override
    public URI getUri() {
      return URI.create("flaky:///");
    }

    @Override
    public FSDataInputStream open(Path file, int bufferSize) throws IOException {
      if (OPENED.getAndIncrement() == 0) {
        throw new IOException("connection reset");
      }
      return super.open(file, bufferSize);
    }
  }

  @BeforeMethod
  public void reset() {
    BUILT.clear();
    List.of(DECODED, FINISHED, MOST_IN_FLIGHT).forEach(count -> count.set(0));
    onDecode = number -> {};
    onDevice = number -> {};
  }

  @Test
  public void decodingOverlapsTheDeviceWithinBounds() {
    CompletableFuture<Void> nextDecoded =
        new CompletableFuture<Void>().orTimeout(1, TimeUnit.MINUTES);
    onDecode =
        number -> {
          if (number == 1) {
            nextDecoded.complete(null);
          }
        };
    onDevice = number -> nextDecoded.join();
    assertAllNumbers(run(new Probe("small", 0), 1));
    assertThat(MOST_IN_FLIGHT).hasValue(Pipeline.MAX_ROWS);

    reset();
    assertAllNumbers(run(new Probe("large", Pipeline.MAX_BYTES), 1));
    assertThat(MOST_IN_FLIGHT).hasValue(1);
  }

  @Test
  public void aFailedDeviceFailsTheTaskAndIsOpenedAgain() {
    onDevice =
        number -> {
          if (number == 7 && BUILT.size() == 1) {
            throw lost();
          }
        };
    assertAllNumbers(run(new Probe("fails once", 0), 1));
    assertThat(BUILT).hasSize(2);
    assertThatIllegalStateException().isThrownBy(() -> BUILT.get(0).accelerator.upload(new int[1]));
    assertThat(BUILT.get(1).accelerator).isNotSameAs(BUILT.get(0).accelerator);

    onDevice =
        number -> {
          throw lost();
        };
    assertThatThrownBy(run(new Probe("always fails", 0), 1)::collectAsList)
        .hasRootCauseInstanceOf(OclVisionException.class);
  }

  @Test
  public void aFailedFileSystemFailsTheTask() throws IOException {
    SparkSession session = SPARK.newSession();
    session.conf().set("fs.flaky.impl", FlakyFileSystem.class.getName());
    try (TempFolder folder = new TempFolder()) {
      String path = "flaky:" + Files.writeString(folder.resolve("file"), "42");
      Dataset<String> paths = session.createDataset(List.of(path), Encoders.STRING());
      Dataset<Row> rows = ImageColumn.of(paths, "value").apply("probe", new Probe("flaky", 0));
      assertThat(rows.select("probe.number").collectAsList().toString()).isEqualTo("[[42]]");
      assertThat(FlakyFileSystem.OPENED).hasValue(2);
    }
  }

  @Test
  public void tasksShareAModelAndLetGoOfIt() {
    assertAllNumbers(run(new Probe("shared", 0), 5));
    assertThat(run(new Probe("shared", 0), 1).takeAsList(2)).hasSize(2);
    assertThat(BUILT).hasSize(1);
    for (int other = 0; other < Engines.KEPT_MODELS; other++) {
      assertThat(BUILT.get(0).closed).isFalse();
      Engines.OF_EXECUTOR.lease(requestOfTasks(), new Probe("other", other)).close();
    }
    assertThat(BUILT.get(0).closed).isTrue();
  }

  @Test
  public void whatATaskHoldsStaysOpen() {
    Engines engines = new Engines();
    List<Engines.Lease<Engine>> leases = new ArrayList<>();
    for (int model = 0; model < Engines.KEPT_MODELS + 2; model++) {
      leases.add(engines.lease(requestOfTasks(), new Probe("held", model)));
    }
    assertThat(BUILT).noneMatch(engine -> engine.closed);
    Engines.Lease<Engine> last = leases.remove(leases.size() - 1);
    leases.forEach(Engines.Lease::close);
    assertThat(BUILT).filteredOn(engine -> !engine.closed).hasSize(Engines.KEPT_MODELS);
    leases.get(0).reportFailure();
    assertThat(last.accelerator().upload(new int[] {5}).length()).isEqualTo(1);
    last.close();
    assertThatIllegalStateException().isThrownBy(() -> last.accelerator().upload(new int[1]));
  }

  @Test
  public void anEqualModelIsBroadcastOnce() {
    Shipment people = Shipment.ofValue(SPARK, HogModel.people());
    assertThat(Shipment.ofValue(SPARK.newSession(), HogModel.people())).isSameAs(people);
    assertThat(Shipment.ofValue(SPARK, HogModel.people().withGamma(false))).isNotEqualTo(people);
  }

  private static String requestOfTasks() {
    return TaskDevice.unassigned(SPARK.sparkContext().getConf(), true);
  }

  private static OclVisionException lost() {
    return new OclVisionException("the device is lost", "CL_OUT_OF_RESOURCES", null);
  }

  private static Dataset<Row> run(Probe probe, int partitions) {
    return ImageColumn.of(
            SPARK.range(0, 50, 1, partitions), col("id").cast("string").cast("binary"))
        .apply("probe", probe);
  }

  private static void assertAllNumbers(Dataset<Row> rows) {
    assertThat(rows.collectAsList())
        .map(Row::toString)
        .isEqualTo(IntStream.range(0, 50).mapToObj(i -> "[%s,[%s,null]]".formatted(i, i)).toList());
  }
}
