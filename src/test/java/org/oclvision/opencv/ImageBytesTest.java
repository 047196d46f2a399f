package org.oclvision.opencv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMWRITE_JPEG_PROGRESSIVE;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMWRITE_WEBP_QUALITY;
import static org.bytedeco.opencv.global.opencv_imgcodecs.imencode;
import static org.oclvision.testing.TestImages.noise;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.testing.TempFolder;
import org.testng.annotations.Test;

public class ImageBytesTest {
  private static final HostImage IMAGE = noise(300, 7, PixelFormat.BGR8, 1);

  @Test
  public void agreesWithFiles() throws IOException {
    try (TempFolder folder = new TempFolder()) {
      for (String extension : List.of("png", "jpg", "tif", "webp", "bmp", "ppm", "pgm")) {
        HostImage image = extension.equals("pgm") ? noise(300, 7, PixelFormat.GRAY16, 1) : IMAGE;
        Path file = folder.resolve("image." + extension);
        ImageFiles.write(file, image);
        byte[] bytes = ImageBytes.encode(image, extension);
        assertThat(bytes).isEqualTo(Files.readAllBytes(file));
        assertThat(ImageBytes.decode(bytes, 2100).buffer())
            .isEqualTo(ImageFiles.read(file).buffer());
        assertThat(ImageBytes.decode8Bit(bytes, 2100).buffer())
            .isEqualTo(ImageFiles.read8Bit(file).buffer());
        assertThatExceptionOfType(BadFileException.class)
            .isThrownBy(() -> ImageBytes.decode(bytes, 2099))
            .extracting(BadFileException::problem)
            .isEqualTo("the image has 2100 pixels, past the limit of 2099");
      }
    }
  }

  @Test
  public void headersGiveTheSize() {
    HostImage translucent = noise(300, 7, PixelFormat.BGRA8, 1);
    for (byte[] file :
        List.of(
            encode(IMAGE, ".png"),
            encode(IMAGE, ".jpg"),
            encode(IMAGE, ".jpg", IMWRITE_JPEG_PROGRESSIVE, 1),
            encode(IMAGE, ".tif"),
            encode(IMAGE, ".bmp"),
            encode(IMAGE, ".gif"),
            encode(IMAGE, ".ppm"),
            encode(IMAGE, ".pam"),
            encode(IMAGE, ".pfm"),
            encode(IMAGE, ".hdr"),
            "P2\r\n# 1 2\r\n300\t#\n7\n255\n".getBytes(ISO_8859_1),
            ImageHeaderFuzzTest.bigTiffHeader(300, 7),
            encode(IMAGE, ".webp"),
            encode(IMAGE, ".webp", IMWRITE_WEBP_QUALITY, 80),
            encode(translucent, ".webp", IMWRITE_WEBP_QUALITY, 80))) {
      assertThat(ImageDecoding.declaredPixels(Path.of("image"), ByteBuffer.wrap(file)))
          .isEqualTo(2100);
    }
  }

  static byte[] encode(HostImage image, String ending, int... settings) {
    BytePointer file = new BytePointer();
    if (settings.length == 0) {
      imencode(ending, Mats.copyOf(image), file);
    } else {
      imencode(ending, Mats.copyOf(image), file, new IntPointer(settings));
    }
    byte[] bytes = new byte[(int) file.limit()];
    file.get(bytes);
    return bytes;
  }
}
