package org.oclvision.opencv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageIO;
import org.oclvision.testing.Fuzzer;
import org.testng.annotations.Test;

/** All that we do to an image file before OpenCV's codecs see it. */
public class ImageHeaderFuzzTest {
  private static final Path FILE = Path.of("image");

  /** An APP1 segment that gives orientation 6. */
  private static final byte[] EXIF = {
    -1, -31, 0, 34, 'E', 'x', 'i', 'f', 0, 0, 'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 1, 18, 0, 3, 0, 0,
    0, 1, 0, 6, 0, 0, 0, 0, 0, 0
  };

  public static void fuzzerTestOneInput(byte[] data) {
    Fuzzer.readsOrRefuses(
        () -> {
          ImageDecoding.declaredPixels(FILE, ByteBuffer.wrap(data));
          switch (ImageDecoding.identify(FILE, ByteBuffer.wrap(data))) {
            case JPEG -> {
              TiffTags.orientation(JpegSegments.exif(data));
              JpegDecoding.decode(FILE, data);
            }
            case PNG -> PngChunks.essential(FILE, data);
            case TIFF -> TiffTags.forReading(FILE, data);
            default -> {}
          }
        });
  }

  private static byte[] encoded(String format, int type) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(9, 7, type), format, bytes);
    return bytes.toByteArray();
  }

  static byte[] bigTiffHeader(int width, int height) {
    ByteBuffer tiff = ByteBuffer.allocate(72).put("MM\0+\0\10\0\0".getBytes(ISO_8859_1));
    tiff.putLong(16).putLong(2);
    tiff.putShort((short) 256).putShort((short) 16).putLong(1).putLong(width);
    return tiff.putShort((short) 257).putShort((short) 4).putLong(1).putInt(height).array();
  }

  @Test(groups = {"slow", "fuzz"})
  public void onlyOurExceptionsComeOut() throws Exception {
    List<byte[]> seeds = new ArrayList<>();
    for (String format : List.of("jpeg", "png", "tiff", "gif", "bmp")) {
      seeds.add(encoded(format, BufferedImage.TYPE_3BYTE_BGR));
    }
    seeds.add(encoded("tiff", BufferedImage.TYPE_4BYTE_ABGR));
    seeds.add(bigTiffHeader(9, 7));
    seeds.addAll(
        Fuzzer.utf8(
            List.of(
                "P5 # a\n9 7 255\n",
                "P7\nWIDTH 9\nHEIGHT 7\n",
                "#?RADIANCE\n\n-Y 7 +X 9\n",
                "RIFF1234WEBPVP8X" + "\0".repeat(14))));
    byte[] grey = encoded("jpeg", BufferedImage.TYPE_BYTE_GRAY);
    ByteBuffer turned = ByteBuffer.allocate(grey.length + EXIF.length);
    seeds.add(turned.put(grey, 0, 2).put(EXIF).put(grey, 2, grey.length - 2).array());
    Fuzzer.run(ImageHeaderFuzzTest.class, seeds, 10_000);
  }
}
