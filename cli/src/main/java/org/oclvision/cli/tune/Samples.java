package org.oclvision.cli.tune;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Random;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;

/** Inputs for the workloads, and their results as numbers to compare. */
final class Samples {
  private Samples() {}

  /** Floats are from 0 to 255, so that one tolerance suits every type. */
  static HostImage noise(int width, int height, PixelFormat format) {
    HostImage image = HostImage.allocate(width, height, format);
    ByteBuffer bytes = image.buffer();
    Random random = new Random(1);
    while (bytes.hasRemaining()) {
      switch (format.sampleType()) {
        case UINT8 -> bytes.put((byte) random.nextInt());
        case UINT16 -> bytes.putShort((short) random.nextInt(1024));
        case FLOAT32 -> bytes.putFloat(255 * random.nextFloat());
      }
    }
    return image;
  }

  static float[] of(PixelImage image) {
    HostImage dense = HostImage.allocate(image.width(), image.height(), image.format());
    image.copyTo(dense);
    ByteBuffer bytes = dense.buffer();
    float[] values = new float[image.width() * image.height() * image.format().channels()];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          switch (image.format().sampleType()) {
            case UINT8 -> Byte.toUnsignedInt(bytes.get());
            case UINT16 -> Short.toUnsignedInt(bytes.getShort());
            case FLOAT32 -> bytes.getFloat();
          };
    }
    return values;
  }

  static float[] joined(List<float[]> parts) {
    FloatBuffer all = FloatBuffer.allocate(parts.stream().mapToInt(part -> part.length).sum());
    parts.forEach(all::put);
    return all.array();
  }
}
