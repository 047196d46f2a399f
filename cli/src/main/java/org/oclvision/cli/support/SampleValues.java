package org.oclvision.cli.support;

import java.nio.ByteBuffer;
import org.oclvision.HostImage;
import org.oclvision.PixelImage;
import org.oclvision.SampleType;

/** An image's samples as numbers, whatever their type. */
public final class SampleValues {
  private SampleValues() {}

  /** Row by row, with the channels of a pixel together. */
  public static float[] of(PixelImage image) {
    HostImage dense = HostImage.allocate(image.width(), image.height(), image.format());
    image.copyTo(dense);
    SampleType type = image.format().sampleType();
    ByteBuffer bytes = dense.buffer();
    float[] values = new float[bytes.remaining() / type.bytes()];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          switch (type) {
            case UINT8 -> Byte.toUnsignedInt(bytes.get());
            case UINT16 -> Short.toUnsignedInt(bytes.getShort());
            case FLOAT32 -> bytes.getFloat();
          };
    }
    return values;
  }
}
