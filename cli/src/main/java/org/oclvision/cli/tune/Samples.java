package org.oclvision.cli.tune;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Random;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;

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

  static float[] joined(List<float[]> parts) {
    FloatBuffer all = FloatBuffer.allocate(parts.stream().mapToInt(part -> part.length).sum());
    parts.forEach(all::put);
    return all.array();
  }
}
