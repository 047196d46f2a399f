package org.oclvision.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.format_string;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.udf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.types.DataTypes;
import org.oclvision.Accelerator;
import org.oclvision.ComputeDevice;
import org.oclvision.hog.HogModel;
import org.oclvision.internal.storage.FileStorage;

/**
 * The application that ClusterTest submits. It kills executor 0 in the middle of its second task.
 */
public final class ClusterJob {
  static final int PARTITIONS = 5;
  static final int ROWS_EACH = 6;

  private static final AtomicInteger ROWS_DONE = new AtomicInteger();

  private ClusterJob() {}

  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    List<Process> executors = new ArrayList<>();
    try (SparkSession spark = SparkSession.builder().config(settings()).getOrCreate()) {
      executors.add(startExecutor(spark, folder, 0));
      executors.add(startExecutor(spark, folder, 1));
      CompletableFuture<Void> killing =
          CompletableFuture.runAsync(
              () -> {
                await(folder.resolve("midway"));
                executors.get(0).destroyForcibly().onExit().join();
                create(folder.resolve("killed"));
              });
      run(spark, folder);
      killing.join();
    } finally {
      executors.forEach(executor -> executor.destroyForcibly().onExit().join());
    }
  }

  private static void run(SparkSession spark, Path folder) throws IOException {
    SparkPoseModel pose = Samples.poseModel(spark, folder);
    Files.delete(folder.resolve(Samples.PROTOTXT));
    Files.delete(folder.resolve(Samples.WEIGHTS));
    // The readers of YAML and JSON, beside Spark's versions of their libraries.
    FileStorage.read(Files.writeString(folder.resolve("a.yml"), "a: [1]"));
    FileStorage.read(Files.writeString(folder.resolve("a.json"), "{\"a\": [1]}"));

    Dataset<Row> rows = paths(spark, folder, PARTITIONS * ROWS_EACH, PARTITIONS);
    rows = ImageColumn.of(rows, "path").detect(HogModel.people(), Samples.SEARCH);
    rows = ImageColumn.of(rows, "path").estimatePoses(pose, Samples.POSE_OPTIONS);
    rows = ImageColumn.of(rows, "path").warp(Samples.WARP);
    String signals = folder.toString();
    UDF0<String> gate = () -> passRow(Path.of(signals));
    rows.withColumn("executor", udf(gate, DataTypes.StringType).asNondeterministic().apply())
        .write()
        .parquet(folder.resolve("results").toString());

    // Another session and query, with an equal model.
    ImageColumn.of(paths(spark.newSession(), folder, 2, 1), "path")
        .detect(HogModel.people(), Samples.SEARCH)
        .write()
        .parquet(folder.resolve("again").toString());
  }

  private static Dataset<Row> paths(SparkSession spark, Path folder, int count, int partitions) {
    return spark
        .range(0, count, 1, partitions)
        .withColumn("path", format_string("%s/%d", lit(folder + "/images"), col("id")));
  }

  /** Executor 1 waits for the kill, so that it cannot do all the work before it. */
  private static String passRow(Path folder) {
    String executor = SparkEnv.get().executorId();
    if (executor.equals("1")) {
      await(folder.resolve("killed"));
    } else if (ROWS_DONE.incrementAndGet() == ROWS_EACH + ROWS_EACH / 2) {
      create(folder.resolve("midway"));
      await(folder.resolve("never"));
    }
    return executor;
  }

  /**
   * The test's machine may have no GPU, so the addresses are mapped to the first and last of its
   * best.
   */
  private static SparkConf settings() {
    List<ComputeDevice> alike;
    try (Accelerator best = Accelerator.open()) {
      String name = best.device().name();
      alike = Accelerator.devices().stream().filter(it -> it.name().equals(name)).toList();
    }
    return new SparkConf()
        .setMaster(LoopbackManager.MASTER)
        .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .set("spark.executor.cores", "1")
        .set("spark.executor.resource.gpu.amount", "1")
        .set("spark.task.resource.gpu.amount", "1")
        .set("spark.oclvision.device.70", "" + alike.get(0).index())
        .set("spark.oclvision.device.71", "" + alike.get(alike.size() - 1).index());
  }

  private static Process startExecutor(SparkSession spark, Path folder, int id) throws IOException {
    SparkConf conf = spark.sparkContext().getConf();
    System.out.println(
        "executor " + id + " is given device " + conf.get("spark.oclvision.device.7" + id));
    Path resources =
        Files.writeString(
            folder.resolve("resources-" + id),
            """
            [{"id": {"componentName": "spark.executor", "resourceName": "gpu"}, "addresses": ["7%s"]}]
            """
                .formatted(id));
    return SparkProcess.start(
        System.getProperty("java.class.path"),
        folder.resolve("executor-" + id + ".log"),
        "org.apache.spark.executor.CoarseGrainedExecutorBackend",
        "--driver-url",
        "spark://CoarseGrainedScheduler@127.0.0.1:" + conf.get("spark.driver.port"),
        "--executor-id",
        "" + id,
        "--hostname",
        "127.0.0.1",
        "--cores",
        "1",
        "--app-id",
        conf.getAppId(),
        "--resourcesFile",
        resources.toString());
  }

  private static void create(Path signal) {
    try {
      Files.createFile(signal);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private static void await(Path signal) {
    try {
      while (Files.notExists(signal)) {
        Thread.sleep(50);
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
