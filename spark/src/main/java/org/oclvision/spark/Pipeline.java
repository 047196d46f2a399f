package org.oclvision.spark;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;

/**
 * One partition's results, in order. The task's own thread reads, decodes and encodes while the
 * device works on the rows before, so a task uses the one core that Spark gave it.
 */
final class Pipeline<E extends AutoCloseable, R> implements Iterator<Row> {
  static final int MAX_ROWS = 4;

  /** No further row is taken while those in flight hold this much. */
  static final long MAX_BYTES = 64 << 20;

  /** What a task gets from the driver. The images are the last column of its rows. */
  record Plan(FileSource source, long maxPixels, Feature<?, ?> feature)
      implements MapPartitionsFunction<Row, Row> {
    @Override
    public Iterator<Row> call(Iterator<Row> rows) {
      if (!rows.hasNext()) {
        return Collections.emptyIterator();
      }
      TaskContext task = TaskContext.get();
      Pipeline<?, ?> pipeline = new Pipeline<>(this, feature, rows, task);
      task.addTaskCompletionListener((TaskCompletionListener) ended -> pipeline.close());
      return pipeline;
    }
  }

  /** {@code result} waits for {@code work}. */
  private record Pending(Row row, long bytes, CompletableFuture<?> work, Supplier<Row> result) {}

  private final Plan plan;
  private final Feature<E, R> feature;
  private final int fieldCount;
  private final Iterator<Row> rows;
  private final Engines.Lease<E> lease;
  private final Deque<Pending> inFlight = new ArrayDeque<>();

  private Pipeline(Plan plan, Feature<E, R> feature, Iterator<Row> rows, TaskContext task) {
    this.plan = plan;
    this.feature = feature;
    this.fieldCount = feature.fields().size();
    this.rows = rows;
    this.lease = Engines.OF_EXECUTOR.lease(TaskDevice.of(task), feature.recipe());
  }

  @Override
  public boolean hasNext() {
    if (inFlight.isEmpty() && !rows.hasNext()) {
      close();
      return false;
    }
    return true;
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    while (hasRoom() && rows.hasNext()) {
      inFlight.add(start(rows.next()));
    }
    Pending oldest = inFlight.remove();
    @Nullable Object[] values = new Object[oldest.row.size()];
    for (int i = 0; i < values.length - 1; i++) {
      values[i] = oldest.row.get(i);
    }
    values[values.length - 1] = oldest.result.get();
    return RowFactory.create(values);
  }

  private boolean hasRoom() {
    return inFlight.size() < MAX_ROWS
        && inFlight.stream().mapToLong(Pending::bytes).sum() < MAX_BYTES;
  }

  private Pending start(Row row) {
    Object value = row.get(row.size() - 1);
    if (value == null) {
      return refused(row, 0, "the value is null");
    }
    long held = value instanceof byte[] contents ? contents.length : 0;
    try {
      // A file system's IllegalArgumentException is not the file's fault.
      byte[] file = plan.source.read(value);
      try {
        return submit(row, held, feature.decode(file, plan.maxPixels));
      } catch (IllegalArgumentException e) {
        return refused(row, held, String.valueOf(e.getMessage()));
      }
    } catch (BadFileException e) {
      return refused(row, held, e.problem());
    }
  }

  private Pending submit(Row row, long held, HostImage image) {
    long bytes = held + (long) image.rowStride() * image.height();
    bytes += feature.admit(lease.engine(), image, plan.maxPixels);
    CompletableFuture<R> work =
        lease.accelerator().submit(() -> feature.run(lease.engine(), image));
    return new Pending(row, bytes, work, () -> finish(image, work));
  }

  private Pending refused(Row row, long held, String problem) {
    return new Pending(row, held, CompletableFuture.completedFuture(null), () -> error(problem));
  }

  private Row finish(HostImage image, CompletableFuture<R> work) {
    try {
      List<@Nullable Object> values = new ArrayList<>(feature.values(image, work.join()));
      values.add(null);
      return RowFactory.create(values.toArray());
    } catch (BadFileException e) {
      return error(e.problem());
    } catch (CompletionException e) {
      if (e.getCause() instanceof IllegalArgumentException unsuitable) {
        return error(String.valueOf(unsuitable.getMessage()));
      }
      lease.reportFailure();
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  private Row error(String problem) {
    Object[] values = new Object[fieldCount + 1];
    values[fieldCount] = problem;
    return RowFactory.create(values);
  }

  /** Also for a task that is killed, fails, or wants only the first rows. Repeatable. */
  private void close() {
    inFlight.forEach(unwanted -> unwanted.work.cancel(false));
    inFlight.clear();
    lease.close();
  }
}
