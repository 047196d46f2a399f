package org.oclvision.spark;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.oclvision.HostImage;
import org.oclvision.opencv.ImageBytes;

/**
 * What is done to each image. It travels with every task, so anything large is a {@link Shipment}.
 *
 * <p>A {@code BadFileException} or {@code IllegalArgumentException} from the methods that take an
 * image or a result is that image's fault, and becomes its row's error.
 *
 * @param <E> what is built on the accelerator
 * @param <R> the library's result
 */
interface Feature<E extends AutoCloseable, R> extends Serializable {
  Recipe<E> recipe();

  /** All but the error. */
  StructType fields();

  default HostImage decode(byte[] file, long maxPixels) {
    return ImageBytes.decode8Bit(file, maxPixels);
  }

  /** The memory that the result will take, if that matters. Refuses what cannot work. */
  default long admit(E engine, HostImage image, long maxPixels) {
    return 0;
  }

  /** Runs in the background. */
  R run(E engine, HostImage image);

  /** Runs on the task's thread, and gives a value for each of the {@link #fields}. */
  List<Object> values(HostImage image, R result);
}
