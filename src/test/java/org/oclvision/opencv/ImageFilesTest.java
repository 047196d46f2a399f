package org.oclvision.opencv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMREAD_UNCHANGED;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMWRITE_JPEG_PROGRESSIVE;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMWRITE_JPEG_RST_INTERVAL;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMWRITE_JPEG_SAMPLING_FACTOR;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMWRITE_JPEG_SAMPLING_FACTOR_411;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMWRITE_JPEG_SAMPLING_FACTOR_422;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMWRITE_JPEG_SAMPLING_FACTOR_440;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMWRITE_JPEG_SAMPLING_FACTOR_444;
import static org.bytedeco.opencv.global.opencv_imgcodecs.imread;
import static org.oclvision.SampleType.FLOAT32;
import static org.oclvision.SampleType.UINT16;
import static org.oclvision.SampleType.UINT8;

import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.BufferedImage;
import java.awt.image.Raster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.ImageWriter;
import javax.imageio.spi.IIORegistry;
import javax.imageio.spi.ImageReaderSpi;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.oclvision.BadFileException;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TempFolder;
import org.oclvision.testing.TestImages;
import org.testng.annotations.AfterMethod;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class ImageFilesTest {
  private static final HostImage COLOUR = TestImages.noise(67, 45, PixelFormat.BGR8, 1);
  private static final int AFTER_PNG_HEADER = 33;

  private TempFolder folder;

  @BeforeMethod
  void createFolder() {
    folder = new TempFolder();
  }

  @AfterMethod
  void deleteFolder() {
    folder.close();
  }

  @DataProvider
  Object[][] losslessFormats() {
    return new Object[][] {
      {"png", UINT8, new int[] {1, 3, 4}}, {"png", UINT16, new int[] {1, 3, 4}},
      {"tif", UINT8, new int[] {1, 3, 4}}, {"TIFF", UINT16, new int[] {1, 3, 4}},
      {"tif", FLOAT32, new int[] {1, 3, 4}}, {"webp", UINT8, new int[] {3}},
      {"bmp", UINT8, new int[] {1, 3}}, {"pgm", UINT16, new int[] {1}},
      {"ppm", UINT8, new int[] {3}}, {"pfm", FLOAT32, new int[] {1, 3}}
    };
  }

  @Test(dataProvider = "losslessFormats")
  void readsBackWhatItWrote(String extension, SampleType type, int[] channelCounts) {
    for (int channels : channelCounts) {
      HostImage image = TestImages.noise(37, 21, PixelFormat.of(channels, type), channels);
      Path file = folder.resolve("a photo." + extension);
      ImageFiles.write(file, image);
      assertSame(ImageFiles.read(file), image);
    }
  }

  @Test
  void writesGreyWithAlphaAndRgbInTheRightChannels() {
    Path file = folder.resolve("a.png");
    ImageFiles.write(file, HostImage.of(new byte[] {7, 9}, 1, 1, PixelFormat.of(2, UINT8)));
    assertThat(ImageFiles.read(file).toByteArray()).containsExactly(7, 7, 7, 9);
    ImageFiles.write(file, HostImage.of(new byte[] {1, 2, 3}, 1, 1, PixelFormat.RGB8));
    assertThat(ImageFiles.read(file).toByteArray()).containsExactly(3, 2, 1);
  }

  @Test
  void exchangesTranslucentTiffsWithOtherPrograms() throws IOException {
    BufferedImage picture = new BufferedImage(1, 1, BufferedImage.TYPE_INT_ARGB);
    picture.setRGB(0, 0, 0x40706050);
    Path file = folder.resolve("a.tif");
    ImageIO.write(picture, "tiff", file.toFile());
    HostImage image = ImageFiles.read(file);
    assertThat(image.toByteArray()).containsExactly(0x50, 0x60, 0x70, 0x40);
    ImageFiles.write(file, image);
    assertThat(ImageIO.read(file.toFile()).getRGB(0, 0)).isEqualTo(0x40706050);
  }

  @DataProvider
  Object[][] losses() {
    return new Object[][] {
      {"a.jpg", PixelFormat.BGRA8, ".jpg cannot hold alpha; use .png, .tif, .webp"},
      {"a.jpg", PixelFormat.GRAY16, ".jpg cannot hold 16-bit samples; use .png, .tif, .pgm"},
      {"a.png", PixelFormat.GRAY_FLOAT, ".png cannot hold float samples; use .tif, .pfm"},
      {"a.pgm", PixelFormat.BGR8, ".pgm cannot hold colour"},
      {"a.txt", PixelFormat.BGR8, "no format that can be written"}
    };
  }

  @Test(dataProvider = "losses")
  void refusesToLoseDataAndKeepsTheOldFile(String name, PixelFormat format, String message)
      throws IOException {
    Path file = Files.writeString(folder.resolve(name), "old");
    assertThatThrownBy(() -> ImageFiles.write(file, HostImage.allocate(4, 4, format)))
        .isInstanceOf(BadFileException.class)
        .hasMessageContaining(message);
    assertThat(file).hasContent("old");
  }

  @Test
  void turnsJpegsAsOpenCvsColourReadDoesAndPngsAlike() throws IOException {
    byte[] jpeg = encoded("jpg");
    HostImage decoded = ImageFiles.read(save("plain.jpg", jpeg));
    ImageFiles.write(folder.resolve("plain.png"), decoded);
    byte[] png = Files.readAllBytes(folder.resolve("plain.png"));
    for (int orientation = 1; orientation <= 8; orientation++) {
      Path turned = save("turned.jpg", withExif(jpeg, orientation));
      HostImage expected = Mats.view(imread(turned.toString()));
      assertThat(expected.width()).isEqualTo(orientation > 4 ? 45 : 67);
      assertSame(ImageFiles.read(turned), expected);
      byte[] turnedPng = insert(png, AFTER_PNG_HEADER, chunk("eXIf", exif(orientation)));
      assertSame(ImageFiles.read(save("turned.png", turnedPng)), expected);
    }
  }

  @Test
  void jpegsOfEveryKindHaveOpenCvsPixels() throws IOException {
    byte[] plain = jpeg(COLOUR, IMWRITE_JPEG_SAMPLING_FACTOR, IMWRITE_JPEG_SAMPLING_FACTOR_444);
    // Without JFIF's segment, and with components that are numbered from 0.
    String renumbered =
        new String(plain, ISO_8859_1)
            .replaceFirst("(?s)\377\340.{16}", "")
            .replace("\3\1\21\0\2\21\1\3\21\1", "\3\0\21\0\1\21\1\2\21\1")
            .replace("\3\1\0\2\21\3\21\0", "\3\0\0\1\21\2\21\0");
    assertThat(renumbered).doesNotContain("JFIF").contains("\3\0\21\0\1\21\1\2\21\1");
    byte[] adobeSaysRgb = ascii("\377\356\0\16Adobe\0\144\0\0\0\0\0");
    BufferedImage inks = new BufferedImage(67, 45, BufferedImage.TYPE_4BYTE_ABGR);
    TestImages.noise(67, 45, HostImage.of(inks).format(), 1).copyTo(HostImage.of(inks));
    for (byte[] file :
        List.of(
            plain,
            ascii(renumbered),
            insert(plain, 20, adobeSaysRgb),
            insert(ascii(renumbered), 2, adobeSaysRgb),
            jpegOf(inks.getRaster()),
            jpeg(COLOUR, IMWRITE_JPEG_SAMPLING_FACTOR, IMWRITE_JPEG_SAMPLING_FACTOR_422),
            jpeg(COLOUR, IMWRITE_JPEG_SAMPLING_FACTOR, IMWRITE_JPEG_SAMPLING_FACTOR_440),
            jpeg(COLOUR, IMWRITE_JPEG_SAMPLING_FACTOR, IMWRITE_JPEG_SAMPLING_FACTOR_411),
            jpeg(COLOUR, IMWRITE_JPEG_PROGRESSIVE, 1),
            jpeg(COLOUR, IMWRITE_JPEG_RST_INTERVAL, 2),
            jpeg(TestImages.noise(67, 45, PixelFormat.GRAY8, 1), IMWRITE_JPEG_PROGRESSIVE, 0))) {
      Path saved = save("kind.jpg", file);
      assertSame(ImageFiles.read(saved), Mats.view(imread(saved.toString(), IMREAD_UNCHANGED)));
      assertRefused(save("cut.jpg", Arrays.copyOf(file, file.length - 300)), "cut off");
    }
  }

  /** Most JDKs cannot decode such a frame, and so cannot report its damage. */
  @Test
  void aWebcamsFrameWithoutHuffmanTablesIsReadUnlessItsEndIsLost() throws IOException {
    String whole = new String(jpeg(COLOUR), ISO_8859_1);
    byte[] frame = ascii(whole.replaceFirst("(?s)\377\304.*?(?=\377\332)", ""));
    assertThat(frame.length).isLessThan(whole.length() - 400);
    assertSame(
        ImageFiles.read(save("frame.jpg", frame)), ImageFiles.read(save("a.jpg", ascii(whole))));
    Arrays.fill(frame, frame.length - 300, frame.length, (byte) 0);
    assertRefused(save("frame.jpg", frame), "cut off");
  }

  @Test
  void aPlugInOfImageIoChangesNothing() throws IOException {
    Path file = save("photo.jpg", jpeg(COLOUR));
    HostImage expected = ImageFiles.read(file);
    IIORegistry registry = IIORegistry.getDefaultInstance();
    ImageReaderSpi own =
        ImageIO.getImageReadersByFormatName("jpeg").next().getOriginatingProvider();
    ImageReaderSpi plugIn = new BrokenPlugIn();
    registry.registerServiceProvider(plugIn);
    try {
      registry.setOrdering(ImageReaderSpi.class, plugIn, own);
      assertSame(ImageFiles.read(file), expected);
    } finally {
      registry.deregisterServiceProvider(plugIn);
    }
  }

  private static final class BrokenPlugIn extends ImageReaderSpi {
    BrokenPlugIn() {
      names = new String[] {"jpeg"};
    }

    @Override
    public boolean canDecodeInput(Object source) {
      return true;
    }

    @Override
    public ImageReader createReaderInstance(Object extension) {
      throw new AssertionError("the plug-in was asked");
    }

    @Override
    public String getDescription(Locale locale) {
      return "broken";
    }
  }

  @Test
  void writesAPartOfAMatrix() {
    HostImage part = Mats.view(Mats.copyOf(COLOUR)).region(3, 5, 31, 20);
    ImageFiles.write(folder.resolve("part.png"), part);
    assertSame(ImageFiles.read(folder.resolve("part.png")), part);
  }

  @Test
  void neverReturnsPartOfAFileThatIsCutOff() throws IOException {
    for (String extension : new String[] {"jpg", "png", "tif", "webp"}) {
      byte[] whole = encoded(extension);
      for (int length : new int[] {20, 200, whole.length / 2, whole.length - 20}) {
        assertRefused(save("cut." + extension, Arrays.copyOf(whole, length)), "cut off");
      }
    }
  }

  @Test
  void aJpegThatOnlyClaimsToBeLargeGetsNoMemory() throws IOException {
    byte[] jpeg = jpeg(TestImages.noise(200, 200, PixelFormat.BGR8, 1));
    int frameHeader = new String(jpeg, ISO_8859_1).indexOf("\377\300");
    ByteBuffer.wrap(jpeg).position(frameHeader + 5).putChar((char) 6000).putChar((char) 6000);
    assertThat(new ChildJvm(Reader.class).option("-Xmx48m").run(save("a.jpg", jpeg).toString()))
        .isEqualTo("refused\n");
  }

  @Test
  void namesWhatIsWrongWithAFile() throws IOException {
    assertRefused(folder.resolve("absent.png"), "no such file");
    assertRefused(folder.path(), "directory");
    assertRefused(save("empty.png", new byte[0]), "empty");
    assertRefused(save("page.jpg", ascii("<html>404</html>")), "not an image");
    assertRefused(save("phone.jpg", ascii("\0\0\0 ftypheic\0\0\0\0")), "HEIC images cannot");
    assertRefused(save("huge.pgm", ascii("P5\n100000 100000\n255\n0000")), "past the limit");
    assertRefused(save("damaged.png", damaged("png")), "damaged");
    assertRefused(save("damaged.jpg", damaged("jpg")), "damaged");
  }

  @Test
  void readsFlawedFilesAndPrintsNothing() throws IOException {
    byte[] jpeg = withExif(encoded("jpg"), 6);
    byte[] badProfile = chunk("iCCP", ascii("profile\0\0junk"));
    ImageFiles.write(folder.resolve("alpha.tif"), TestImages.noise(5, 4, PixelFormat.BGRA8, 2));
    String printed =
        new ChildJvm(Reader.class)
            .option("--enable-native-access=ALL-UNNAMED")
            .run(
                save("padded.jpg", insert(jpeg, jpeg.length - 2, new byte[300])).toString(),
                save("profile.png", insert(encoded("png"), AFTER_PNG_HEADER, badProfile))
                    .toString(),
                folder.resolve("alpha.tif").toString(),
                save("damaged.jpg", damaged("jpg")).toString(),
                save("damaged.png", damaged("png")).toString(),
                save("cut.tif", Arrays.copyOf(encoded("tif"), 900)).toString());
    assertThat(printed.lines())
        .containsExactly("45x67", "67x45", "5x4", "refused", "refused", "refused");
  }

  @Test
  void aPhonesProfileAndTrailerChangeNoPixelOfAFlawedJpeg() throws IOException {
    byte[] jpeg = encoded("jpg");
    HostImage expected = ImageFiles.read(save("plain.jpg", jpeg));
    byte[] padded = insert(jpeg, jpeg.length - 2, new byte[300]);
    byte[] motion = insert(padded, padded.length, ascii("MotionPhoto_Data".repeat(40)));
    assertSame(ImageFiles.read(save("motion.jpg", motion)), expected);
    byte[] linear = ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData();
    assertSame(ImageFiles.read(save("wide.jpg", withProfile(padded, linear, 1))), expected);
  }

  @Test
  void aProfileThatLacksAPartHidesNoDamage() throws IOException {
    byte[] jpeg = withProfile(encoded("jpg"), new byte[200], 2);
    assertThat(ImageFiles.read(save("whole.jpg", jpeg)).width()).isEqualTo(67);
    assertRefused(save("damaged.jpg", withProfile(damaged("jpg"), new byte[200], 2)), "damaged");
  }

  @Test
  void readsANameOutsideAscii() throws IOException {
    assertSame(ImageFiles.read(save("café 写真.png", encoded("png"))), COLOUR);
  }

  @Test
  void bringsEveryDepthToEightBits() {
    assertThat(eightBits(HostImage.of(new short[] {0, 25700, -1}, 3, 1, PixelFormat.GRAY16)))
        .containsExactly(0, 100, 255);
    assertThat(eightBits(HostImage.of(new short[] {0, 1606, 4000}, 3, 1, PixelFormat.GRAY16)))
        .containsExactly(0, 100, 249);
    float[] samples = {-1, 0, 4, Float.NaN, -Float.MAX_VALUE};
    assertThat(eightBits(HostImage.of(samples, 5, 1, PixelFormat.GRAY_FLOAT)))
        .containsExactly(0, 51, 255, 0, 0);
    assertThat(eightBits(HostImage.of(new byte[] {1, 2, 3, 4}, 1, 1, PixelFormat.BGRA8)))
        .containsExactly(1, 2, 3);
  }

  @DataProvider
  Object[][] awkwardFiles() {
    return new Object[][] {
      {"exif6_Portrait.jpg", "1200x1800 BGR UINT8"},
      {"grey_alpha_mask.png", "128x128 BGRA UINT8"},
      {"grey_basketball1.png", "640x480 GRAY UINT8"},
      {"palette_imageTextR.png", "556x323 BGR UINT8"},
      {"rgba_logo.png", "180x238 BGRA UINT8"},
      {"small_77x101.png", "77x101 BGR UINT8"},
      {"uint16_grey.tif", "640x428 GRAY UINT16"},
      {"uint16_rgb.tif", "427x285 BGR UINT16"}
    };
  }

  @Test(dataProvider = "awkwardFiles")
  void readsRealAwkwardFiles(String name, String description) {
    Path file = SharedData.path("hog/awkward/" + name);
    assertThat(ImageFiles.read(file).toString()).startsWith(description);
    assertThat(ImageFiles.read8Bit(file).format()).isIn(PixelFormat.GRAY8, PixelFormat.BGR8);
  }

  @Test
  void takesSignedSamplesOnlyForDetection() {
    Path file = SharedData.path("hog/awkward/int16_earthlab.tif");
    assertRefused(file, "signed 16-bit samples are not supported");
    assertThat(
            new ChildJvm(Reader.class)
                .option("--enable-native-access=ALL-UNNAMED")
                .run(file.toString()))
        .isEqualTo("2400x2400\n");
  }

  /** Prints a line for each file, so that anything else comes from a codec. */
  public static final class Reader {
    public static void main(String[] files) {
      for (String file : files) {
        try {
          HostImage image = ImageFiles.read8Bit(Path.of(file));
          System.out.println(image.width() + "x" + image.height());
        } catch (BadFileException e) {
          System.out.println("refused");
        }
      }
    }
  }

  private int[] eightBits(HostImage image) {
    ImageFiles.write(folder.resolve("deep.tif"), image);
    byte[] bytes = ImageFiles.read8Bit(folder.resolve("deep.tif")).toByteArray();
    return IntStream.range(0, bytes.length).map(i -> Byte.toUnsignedInt(bytes[i])).toArray();
  }

  private byte[] encoded(String extension) throws IOException {
    ImageFiles.write(folder.resolve("whole." + extension), COLOUR);
    return Files.readAllBytes(folder.resolve("whole." + extension));
  }

  private static byte[] jpeg(HostImage image, int... settings) {
    return ImageBytesTest.encode(image, ".jpg", settings);
  }

  /** Four bands become CMYK. */
  private static byte[] jpegOf(Raster bands) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
    try (var out = new MemoryCacheImageOutputStream(file)) {
      writer.setOutput(out);
      writer.write(new IIOImage(bands, null, null));
    }
    return file.toByteArray();
  }

  private byte[] damaged(String extension) throws IOException {
    byte[] bytes = encoded(extension);
    Arrays.fill(bytes, bytes.length / 2, bytes.length / 2 + 400, (byte) 0xff);
    return bytes;
  }

  private Path save(String name, byte[] bytes) throws IOException {
    return Files.write(folder.resolve(name), bytes);
  }

  private static byte[] exif(int orientation) {
    return ascii("MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0" + (char) orientation + "\0\0\0\0\0\0");
  }

  private static byte[] withExif(byte[] jpeg, int orientation) {
    byte[] segment = insert(exif(orientation), 0, ascii("\377\341\0\42Exif\0\0"));
    return insert(jpeg, 2, segment);
  }

  private static byte[] withProfile(byte[] jpeg, byte[] firstPart, int parts) {
    ByteBuffer segment = ByteBuffer.allocate(firstPart.length + 18).put(ascii("\377\342"));
    segment.putShort((short) (firstPart.length + 16)).put(ascii("ICC_PROFILE\0\1"));
    return insert(jpeg, 2, segment.put((byte) parts).put(firstPart).array());
  }

  private static byte[] chunk(String name, byte[] data) {
    byte[] body = insert(data, 0, ascii(name));
    CRC32 checksum = new CRC32();
    checksum.update(body);
    ByteBuffer chunk = ByteBuffer.allocate(body.length + 8).putInt(data.length).put(body);
    return chunk.putInt((int) checksum.getValue()).array();
  }

  private static byte[] insert(byte[] bytes, int at, byte[] extra) {
    ByteBuffer joined = ByteBuffer.allocate(bytes.length + extra.length);
    return joined.put(bytes, 0, at).put(extra).put(bytes, at, bytes.length - at).array();
  }

  private static byte[] ascii(String text) {
    return text.getBytes(ISO_8859_1);
  }

  private static void assertSame(HostImage actual, HostImage expected) {
    assertThat(actual.toString()).isEqualTo(expected.toString());
    assertThat(actual.toByteArray()).isEqualTo(expected.toByteArray());
  }

  private static void assertRefused(Path file, String cause) {
    assertThatThrownBy(() -> ImageFiles.read(file))
        .isInstanceOf(BadFileException.class)
        .hasMessageStartingWith(file + ": ")
        .satisfies(
            e -> assertThat(e.getMessage().substring(file.toString().length())).contains(cause));
  }
}
