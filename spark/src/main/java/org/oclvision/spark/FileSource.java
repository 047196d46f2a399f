package org.oclvision.spark;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;

/** Turns a value of the image column into a file's bytes, or a {@code BadFileException}. */
sealed interface FileSource extends Serializable {
  byte[] read(Object value);

  record Contents(int maxBytes) implements FileSource {
    @Override
    public byte[] read(Object value) {
      byte[] bytes = (byte[]) value;
      HadoopFiles.requireWithin("image", bytes.length, maxBytes);
      return bytes;
    }
  }

  record Paths(Broadcast<SerializableConfiguration> settings, int maxBytes) implements FileSource {
    static Paths of(SparkSession spark, int maxBytes) {
      var settings = new SerializableConfiguration(HadoopFiles.settingsOf(spark));
      return new Paths(
          JavaSparkContext.fromSparkContext(spark.sparkContext()).broadcast(settings), maxBytes);
    }

    @Override
    public byte[] read(Object value) {
      try {
        return HadoopFiles.read((String) value, settings.value().value(), maxBytes);
      } catch (IOException e) {
        throw new UncheckedIOException(value + " cannot be read now", e);
      }
    }
  }
}
