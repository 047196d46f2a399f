package org.oclvision.cli.scenes;

import java.util.Random;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;

/** A sensor's noise, different in each frame. Without it a drawn video costs no bits to decode. */
public final class Grain {
  private static final int SIGMA = 4;
  private static final int SHIFTS = 1 << 16;

  private final Random random = new Random(1);
  private final byte[] noise;

  /** For pictures of this size. */
  public Grain(int width, int height) {
    noise = new byte[3 * (width * height + SHIFTS)];
    for (int pixel = 0; pixel < noise.length; pixel += 3) {
      byte value = (byte) Math.round(SIGMA * random.nextGaussian());
      noise[pixel] = value;
      noise[pixel + 1] = value;
      noise[pixel + 2] = value;
    }
  }

  /** A noisy copy of an 8-bit BGR picture. */
  public HostImage addTo(HostImage picture) {
    byte[] samples = picture.toByteArray();
    int shift = 3 * random.nextInt(SHIFTS);
    for (int i = 0; i < samples.length; i++) {
      samples[i] = (byte) Math.max(0, Math.min(255, (samples[i] & 0xff) + noise[shift + i]));
    }
    return HostImage.of(samples, picture.width(), picture.height(), PixelFormat.BGR8);
  }
}
