package org.oclvision.testing;

import java.nio.ByteBuffer;
import java.util.Random;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;

/** Seeded images. */
public final class TestImages {
  private TestImages() {}

  /** Every sample uniform over its type's range; floats from 0 to 1. */
  public static HostImage noise(int width, int height, PixelFormat format, long seed) {
    HostImage image = HostImage.allocate(width, height, format);
    ByteBuffer bytes = image.buffer();
    Random random = new Random(seed);
    switch (format.sampleType()) {
      case UINT8, UINT16 -> random.nextBytes(bytes.array());
      case FLOAT32 -> {
        while (bytes.hasRemaining()) {
          bytes.putFloat(random.nextFloat());
        }
      }
    }
    return image;
  }
}
