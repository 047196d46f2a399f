package org.oclvision.warp;

import java.io.Serializable;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.PixelImage;
import org.oclvision.SampleType;

/** The serialised form of {@link Geometry.Maps}, whose images may be anywhere. */
final class StoredMaps implements Serializable {
  private static final long serialVersionUID = 1;

  private final int width;
  private final int height;

  /** One map of two channels, or two of one. */
  private final float[][] maps;

  StoredMaps(PixelImage x, PixelImage y) {
    width = x.width();
    height = x.height();
    maps =
        x.format().channels() == 2
            ? new float[][] {samplesOf(x)}
            : new float[][] {samplesOf(x), samplesOf(y)};
  }

  private static float[] samplesOf(PixelImage map) {
    float[] samples = new float[map.width() * map.height() * map.format().channels()];
    map.copyTo(HostImage.of(samples, map.width(), map.height(), map.format()));
    return samples;
  }

  private Object readResolve() {
    PixelFormat format = PixelFormat.of(2 / maps.length, SampleType.FLOAT32);
    HostImage x = HostImage.of(maps[0], width, height, format);
    return new Geometry.Maps(
        x, maps.length == 1 ? x : HostImage.of(maps[1], width, height, format));
  }
}
