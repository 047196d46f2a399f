package org.oclvision.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Lists files without losing any. Spark's {@code binaryFile} source passes over empty files, and
 * names such as {@code _DSC0001.JPG}, which many cameras give.
 */
public final class ImageFolders {
  private static final int FILES_PER_PARTITION = 500;

  private ImageFolders() {}

  /**
   * One column, {@code path}, with the files in and below a folder on any Hadoop file system,
   * sorted. Names that start with a dot are left out. The driver does the listing, now.
   */
  public static Dataset<Row> list(SparkSession spark, String folder) {
    List<String> paths = new ArrayList<>();
    try {
      Path root = new Path(folder);
      collect(root.getFileSystem(HadoopFiles.settingsOf(spark)), root, paths);
    } catch (IOException e) {
      throw new UncheckedIOException(folder + " cannot be listed: " + e.getMessage(), e);
    }
    paths.sort(null);
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    int partitions = Math.max(context.defaultParallelism(), paths.size() / FILES_PER_PARTITION);
    return spark
        .createDataset(context.parallelize(paths, partitions).rdd(), Encoders.STRING())
        .toDF("path");
  }

  private static void collect(FileSystem system, Path folder, List<String> paths)
      throws IOException {
    for (FileStatus entry : system.listStatus(folder)) {
      if (entry.getPath().getName().startsWith(".")) {
        continue;
      }
      if (entry.isDirectory()) {
        collect(system, entry.getPath(), paths);
      } else {
        paths.add(entry.getPath().toString());
      }
    }
  }
}
