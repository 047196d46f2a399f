package org.oclvision.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.oclvision.Accelerator;
import org.oclvision.BadFileException;
import org.oclvision.net.NetworkModel;
import org.oclvision.pose.PoseEstimator;
import org.oclvision.tensor.Precision;

/**
 * A pose model that the driver has read, checked and broadcast; executors never open its files.
 * Paths are on any Hadoop file system. Immutable, and tied to its SparkContext.
 */
public final class SparkPoseModel {
  /** Protocol buffers end at 2 GiB. */
  private static final int MAX_FILE_BYTES = 2047 << 20;

  /** {@code files} has the {@code main} ones and any others, by their names in one folder. */
  private record Estimator(List<String> main, Map<String, Shipment> files, Precision precision)
      implements Recipe<PoseEstimator> {
    @Override
    public PoseEstimator build(Accelerator accelerator) {
      try (ScratchFolder folder = new ScratchFolder()) {
        files.forEach((name, file) -> folder.write(name, file.bytes()));
        return PoseEstimator.create(accelerator, parse(folder, main), precision);
      }
    }
  }

  private final Estimator recipe;

  private SparkPoseModel(Estimator recipe) {
    this.recipe = recipe;
  }

  /**
   * Reads a Caffe model.
   *
   * @throws BadFileException if a file is missing or damaged
   */
  public static SparkPoseModel readCaffe(SparkSession spark, String prototxt, String caffemodel) {
    try (Reading reading = new Reading(spark)) {
      reading.fetch("prototxt", prototxt);
      reading.fetch("caffemodel", caffemodel);
      return reading.finish(List.of("prototxt", "caffemodel"));
    }
  }

  /**
   * Reads an ONNX model, and any files of weights that it names in its folder.
   *
   * @throws BadFileException if a file is missing or damaged
   */
  public static SparkPoseModel readOnnx(SparkSession spark, String file) {
    String folder = file.substring(0, file.lastIndexOf('/') + 1);
    String name = file.substring(folder.length());
    try (Reading reading = new Reading(spark)) {
      Path copy = reading.fetch(name, file);
      for (Path weights : reading.blamingSources(() -> NetworkModel.onnxWeightFiles(copy))) {
        String relative = reading.folder.resolve("").relativize(weights).toString();
        reading.fetch(relative, folder + relative);
      }
      return reading.finish(List.of(name));
    }
  }

  /** The same model with layers of another precision than {@link Precision#FLOAT32}. */
  public SparkPoseModel withPrecision(Precision precision) {
    return new SparkPoseModel(new Estimator(recipe.main, recipe.files, precision));
  }

  Recipe<PoseEstimator> recipe() {
    return recipe;
  }

  private static NetworkModel parse(ScratchFolder folder, List<String> main) {
    Path first = folder.resolve(main.get(0));
    return main.size() == 1
        ? NetworkModel.readOnnx(first)
        : NetworkModel.readCaffe(first, folder.resolve(main.get(1)));
  }

  /** The library reads models from local files, so the driver makes copies to check. */
  private static final class Reading implements AutoCloseable {
    private final SparkSession spark;
    private final Configuration hadoop;
    private final ScratchFolder folder = new ScratchFolder();
    private final Map<String, Shipment> files = new HashMap<>();
    private final Map<Path, String> sources = new HashMap<>();

    Reading(SparkSession spark) {
      this.spark = spark;
      this.hadoop = HadoopFiles.settingsOf(spark);
    }

    Path fetch(String name, String source) {
      try {
        byte[] bytes = HadoopFiles.read(source, hadoop, MAX_FILE_BYTES);
        files.put(name, Shipment.of(spark, bytes));
        sources.put(folder.resolve(name), source);
        return folder.write(name, bytes);
      } catch (BadFileException e) {
        throw new BadFileException(source, e.problem(), e);
      } catch (IOException e) {
        throw new UncheckedIOException(source + " cannot be read", e);
      }
    }

    SparkPoseModel finish(List<String> main) {
      blamingSources(() -> parse(folder, main));
      return new SparkPoseModel(new Estimator(main, Map.copyOf(files), Precision.FLOAT32));
    }

    /** Errors name the user's file, not our copy. */
    <T> T blamingSources(Supplier<T> work) {
      try {
        return work.get();
      } catch (BadFileException e) {
        throw new BadFileException(
            sources.getOrDefault(Path.of(e.file()), e.file()), e.problem(), e);
      }
    }

    @Override
    public void close() {
      folder.close();
    }
  }
}
