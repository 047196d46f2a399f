package org.oclvision.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.bytedeco.opencv.global.opencv_videoio.CAP_OPENCV_MJPEG;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bytedeco.opencv.opencv_core.Size;
import org.bytedeco.opencv.opencv_videoio.VideoWriter;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.cli.TestVideos.Shot;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.opencv.Mats;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/**
 * The stored clips are 48x32 and black, with a red top left corner. turned.mp4 has three frames and
 * asks for a quarter turn clockwise; slow.mkv has four frames, a second apart.
 */
public class VideoTest extends FolderTest {
  private static final HostImage SCENE = StreetScene.draw(240, 500);

  @Test
  void detectsAndDrawsEachFrame() throws IOException {
    Path clip = Files.move(writeAvi(), folder.resolve("12:30.avi"));
    Run run = Run.of("detect", clip, "--draw", folder.resolve("out"), "--draw-frames").expect(0);

    assertThat(run.jsonLines())
        .map(line -> line.get("frame") + ": " + line.getAsJsonArray("detections").size())
        .containsExactly("0: 1", "1: 0", "2: 1");
    assertThat(folder.resolve("out/12:30-frames").toFile().list())
        .containsOnly("000000.jpg", "000001.jpg", "000002.jpg");
  }

  @Test
  void theWrittenVideoHasTheBoxesAndTheInputsTimes() {
    Path clip =
        TestVideos.write(folder.resolve("clip.mkv"), this::personIfEven, 0, 40, 500, 533, 2000);
    Path named = folder.resolve("1:2.mkv");
    Run run = Run.of("detect", clip, "--draw", folder.resolve("out"), "--write-video", named);
    var box =
        run.expect(0).jsonLines().get(0).getAsJsonArray("detections").get(0).getAsJsonObject();

    assertThat(folder.resolve("out").toFile().list()).containsOnly("clip.mp4");
    for (Path video : List.of(named, folder.resolve("out/clip.mp4"))) {
      List<Shot> shots = TestVideos.read(video);
      assertThat(shots).map(Shot::millis).containsExactly(0L, 40L, 500L, 533L, 2000L);
      int x = box.get("x").getAsInt();
      int y = box.get("y").getAsInt() + 60;
      assertThat(shots)
          .map(shot -> shot.image().sample(x, y, 1) - shot.image().sample(x, y, 2) > 60)
          .containsExactly(true, false, true, false, true);
      assertThat(shots.get(0).image().sample(5, 250, 0))
          .isCloseTo(personIfEven(0).sample(5, 250, 0), within(12f));
    }
  }

  @Test
  void writesAnySizeAndSurvivesAClockThatJumpsBack() {
    for (int[] size : new int[][] {{1, 1, 16, 16}, {33, 21, 34, 22}, {4400, 2400, 4400, 2400}}) {
      HostImage black = HostImage.allocate(size[0], size[1], PixelFormat.BGR8);
      long[] times = size[0] < 99 ? new long[] {900, 940, 100, 200} : new long[] {900};
      List<Shot> shots =
          TestVideos.read(TestVideos.write(folder.resolve("a.mp4"), i -> black, times));
      assertThat(shots)
          .map(Shot::millis)
          .isEqualTo(List.of(0L, 40L, 80L, 180L).subList(0, times.length));
      assertThat(shots.get(0).image().toString()).startsWith(size[2] + "x" + size[3]);
    }
  }

  @Test
  void neverOverwritesAnInput() throws IOException {
    Path clip = clip("turned.mp4", 0);
    byte[] before = Files.readAllBytes(clip);
    Path link = Files.createSymbolicLink(folder.resolve("link.mp4"), clip);
    assertThat(Run.of("detect", clip, "--write-video", link).expect(2).err()).contains("an input");
    assertThat(Run.of("detect", clip, "--draw", folder.path()).expect(0).err())
        .contains("turned-2.mp4");
    assertThat(clip).hasBinaryContent(before);

    Path broken = Files.writeString(folder.resolve("broken.mp4"), "not a video");
    Run.of("detect", broken, "--write-video", clip).expect(1);
    assertThat(clip).hasBinaryContent(before);
    Run.of("detect", clip, broken, "--write-video", folder.resolve("both.mp4")).expect(2);
    assertThat(Run.of("detect", clip, "--write-video", folder.resolve("a.gif")).expect(1).err())
        .contains(".mkv");
    assertThat(folder.path().toFile().list())
        .containsOnly("turned.mp4", "turned-2.mp4", "link.mp4", "broken.mp4");
  }

  @Test
  void turnsAPhonesVideoUpright() throws IOException {
    Path clip = clip("turned.mp4", 0);
    Path drawn = folder.resolve("drawn.mov");
    Run.of("detect", clip, "--write-video", drawn).expect(0);
    for (Path video : List.of(clip, drawn)) {
      List<Shot> shots = TestVideos.read(video);
      HostImage first = shots.get(0).image();
      assertThat(shots).hasSize(3);
      assertThat(first.toString()).startsWith("32x48 BGR");
      assertThat(first.sample(28, 4, 2)).isGreaterThan(235);
      assertThat(first.sample(28, 4, 0)).isLessThan(20);
      assertThat(first.sample(4, 4, 2)).isLessThan(20);
    }
  }

  @Test
  void readsOtherDepthsAndRanges() throws IOException {
    assertThat(redOf("420jpeg", 1, 147, 60, 180)).isEqualTo(236);
    assertThat(redOf("420jpeg XCOLORRANGE=FULL", 1, 147, 60, 180)).isEqualTo(220);
    assertThat(redOf("420p10", 2, 4 * 147, 4 * 60, 4 * 180)).isCloseTo(236, within(2f));
    assertThat(redOf("mono XCOLORRANGE=FULL", 1, 147)).isCloseTo(147, within(1f));
  }

  @Test
  void aCutKeepsTheResultsAndTheVideoSoFar() throws IOException {
    assertThat(Run.of("detect", clip("slow.mkv", 0)).expect(0).jsonLines()).hasSize(4);
    Path drawn = folder.resolve("drawn.mp4");
    for (Path cut : List.of(clip("turned.mp4", 3), clip("slow.mkv", 170))) {
      Run run = Run.of("detect", cut, "--write-video", drawn).expect(1);
      assertThat(run.jsonLines()).hasSize(2);
      assertThat(run.err()).contains("2 of its frames could be read, up to frame 1 at 0:00:0");
      assertThat(TestVideos.read(drawn)).hasSize(2);
    }
  }

  @Test
  void framesAfterDamageKeepTheirNumbers() throws IOException {
    long[] times = LongStream.range(0, 12).map(frame -> 40 * frame).toArray();
    Path clip = TestVideos.write(folder.resolve("clip.mp4"), this::personIfEven, times);
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(clip));
    String text = new String(bytes.array(), ISO_8859_1);
    int start = text.indexOf("mdat") + 4;
    for (int frame = 0; frame < 5; frame++) {
      start += bytes.getInt(text.lastIndexOf("stsz") + 16 + 4 * frame);
    }
    Files.write(clip, bytes.putInt(start, Integer.MAX_VALUE).array());

    Run run = Run.of("detect", clip, clip("slow.mkv", 0)).expect(1);
    assertThat(framesOf(run)).containsExactly(0, 1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 0, 1, 2, 3);
    assertThat(run.err()).contains("up to frame 11 at 0:00:00.440, with gaps from frame 5 on");

    Run toTheGap = Run.of("detect", clip, "--frame-last", 5).expect(1);
    assertThat(framesOf(toTheGap)).containsExactly(0, 1, 2, 3, 4);
    assertThat(toTheGap.err()).contains("with gaps from frame 5 on");
    Run.of("detect", clip, "--frame-last", 4).expect(0);
  }

  @Test
  void reportsLossesThatFfmpegPassesOver() throws IOException {
    Path mkv = TestVideos.write(folder.resolve("a.mkv"), this::personIfEven, 0, 40, 80, 120);
    Files.write(mkv, Arrays.copyOf(Files.readAllBytes(mkv), (int) Files.size(mkv) - 200));
    Path y4m = folder.resolve("a.y4m");
    Files.writeString(y4m, "YUV4MPEG2 W16 H16 F25:1\nFRAME\n" + "x".repeat(384) + "FRAME\nxx");
    Path avi = writeAvi();
    String text = Files.readString(avi, ISO_8859_1);
    int second = text.indexOf("00dc", text.indexOf("00dc", text.indexOf("movi")) + 1);
    Files.write(avi, ByteBuffer.wrap(text.getBytes(ISO_8859_1)).putLong(second, 0).array());

    assertThat(Run.of("detect", mkv, y4m, avi).expect(1).err())
        .containsPattern("a.mkv: .* 3 of its frames .*the rest is missing")
        .containsPattern("a.y4m: .* 1 of its frames .*the rest is missing")
        .containsPattern("clip.avi: .* 2 of its frames .*its index lists 1 more");
  }

  @Test
  void readsAStreamWithoutAContainer() throws IOException {
    Path photo = folder.resolve("frame.jpg");
    ImageFiles.write(photo, personIfEven(0));
    Path clip = folder.resolve("clip.mjpeg");
    Files.writeString(clip, Files.readString(photo, ISO_8859_1).repeat(3), ISO_8859_1);
    assertThat(framesOf(Run.of("detect", clip).expect(0))).containsExactly(0, 1, 2);
  }

  @Test
  void namesWhatIsNoVideo() throws IOException {
    Files.writeString(folder.resolve("text.mp4"), "not a video");
    Files.createFile(folder.resolve("empty.mp4"));
    Files.writeString(folder.resolve("huge.y4m"), "YUV4MPEG2 W9000 H9000 F25:1\nFRAME\n");
    assertThat(Run.of("detect", folder.path(), folder.resolve("absent.mp4")).expect(1).err())
        .contains("text.mp4: it is not a video", "empty.mp4: the file is empty", "no such file")
        .contains("past the limit of 8192x8192");
  }

  @Test
  void resultsKeepTheirOrderOnAnyNumberOfDevices() throws IOException {
    long[] times = LongStream.range(0, 45).map(frame -> 40 * frame).toArray();
    TestVideos.write(folder.resolve("b.mp4"), this::personIfEven, times);
    for (int i = 0; i < 40; i++) {
      ImageFiles.write(folder.resolve((i < 20 ? "a" : "c") + (100 + i) + ".bmp"), personIfEven(i));
    }
    Files.writeString(folder.resolve("a105.png"), "broken");
    int device = TestDevices.best().device().index();
    Run inTurn = Run.of("detect", folder.path(), "--in-flight", 1).expect(1);
    Run pooled = Run.of("detect", folder.path(), "--device", device, "--device", device).expect(1);

    assertThat(inTurn.jsonLines()).hasSize(85).map(it -> it.get("file").getAsString()).isSorted();
    assertThat(framesOf(inTurn).subList(20, 65)).isEqualTo(IntStream.range(0, 45).boxed().toList());
    assertThat(pooled.out()).isEqualTo(inTurn.out());
    assertThat(pooled.err().lines().filter(line -> line.startsWith("Device "))).hasSize(2);
    Run.of("devices", "--device", device, "--device", device).expect(2);
  }

  @Test
  void aDeviceThatCannotBeOpenedIsReportedAndTheOthersWork() {
    Path photo = folder.resolve("a.bmp");
    ImageFiles.write(photo, personIfEven(0));
    int device = TestDevices.best().device().index();
    Run run = Run.of("detect", photo, "--device", "absent", "--device", device).expect(1);
    assertThat(run.out()).isEqualTo(Run.of("detect", photo).expect(0).out());
    assertThat(run.err()).contains("absent", "Device " + device);
    Run none = Run.of("detect", photo, "--device", "absent", "--device", "lost").expect(1);
    assertThat(none.err()).contains("absent", "lost", "none of the devices");
  }

  @Test
  void aVideoWhoseDrawingFailsDoesNotHoldUpTheNext() throws IOException {
    long[] times = LongStream.range(0, 80).map(frame -> 40 * frame).toArray();
    HostImage black = HostImage.allocate(32, 32, PixelFormat.BGR8);
    Path first = TestVideos.write(folder.resolve("first.mp4"), i -> black, times);
    Files.createDirectories(folder.resolve("out/first.mp4"));
    Run run =
        Run.of("detect", first, clip("slow.mkv", 0), "--draw", folder.resolve("out")).expect(1);
    assertThat(framesOf(run)).containsExactly(0, 0, 1, 2, 3);
    assertThat(TestVideos.read(folder.resolve("out/slow.mp4"))).hasSize(4);
  }

  @Test
  void theBarCountsFramesAndShowsTheRateAndTheTimeLeft() throws IOException {
    Run run = Run.onTerminal(100, "detect", clip("slow.mkv", 0), "--frame-step", 2).expect(0);
    assertThat(run.err())
        .containsPattern("Detecting 100% .* 2/2 \\(0:00:\\d\\d / 0:00:00\\) \\S+/s");
  }

  /** There is no camera in a test, so FFmpeg's test picture stands in, through the same library. */
  @Test
  void readsACamera() {
    if (fromCamera("color", "--frame-last", 0).err().contains("library did not load")) {
      throw SharedData.missing("FFmpeg's device library does not load; see docs/command-line.md");
    }
    Path drawn = folder.resolve("drawn.mkv");
    for (String format : List.of("yuyv422", "nv12", "rgb24")) {
      String camera = "color=c=0xe08020:s=64x128:r=50,format=" + format;
      Run run = fromCamera(camera, "--frame-last", 3, "--write-video", drawn).expect(0);
      assertThat(run.out()).startsWith("{\"file\":\"camera\",\"frame\":0,");
      List<Shot> shots = TestVideos.read(drawn);
      assertThat(shots).map(Shot::millis).containsExactly(0L, 20L, 40L, 60L);
      assertThat(shots.get(3).image().sample(9, 9, 2)).isCloseTo(0xe0, within(6f));
    }
    for (int run = 0; run < 2; run++) {
      fromCamera("color", "--frame-last", 0, "--draw", folder.resolve("out")).expect(0);
    }
    assertThat(folder.resolve("out").toFile().list()).containsOnly("camera.mp4", "camera-2.mp4");
    Run tooFast = fromCamera("color=s=320x240", "--frame-last", 300).expect(0);
    assertThat(framesOf(tooFast)).isSorted().hasSizeLessThan(301);
    assertThat(tooFast.err()).contains(301 - framesOf(tooFast).size() + " of the camera's frames");
    assertThat(fromCamera("color", "--camera-option", "zoom=2").expect(1).err())
        .contains("no option zoom");
    Path absent = folder.resolve("video0");
    assertThat(Run.of("detect", "--camera", absent).expect(1).err())
        .contains("cannot open " + absent);
  }

  @Test(timeOut = 300_000)
  void ctrlCFinishesTheVideo() throws Exception {
    Path drawn = folder.resolve("drawn.mp4");
    Path clip = folder.resolve("long.y4m");
    try (OutputStream out = Files.newOutputStream(clip)) {
      out.write("YUV4MPEG2 W16 H16 F25:1\n".getBytes(US_ASCII));
      // Its lines overfill a pipe, so the run cannot end before they are read.
      out.write(("FRAME\n" + "x".repeat(384)).repeat(20_000).getBytes(US_ASCII));
    }
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "detect",
                clip.toString(),
                "--write-video",
                drawn.toString())
            .redirectError(folder.resolve("errors").toFile())
            .start();
    long lines = 3;
    try (BufferedReader out = process.inputReader()) {
      assertThat(List.of(out.readLine(), out.readLine(), out.readLine())).doesNotContainNull();
      // SIGTERM takes the JVM the same way as SIGINT, which background jobs ignore.
      process.toHandle().destroy();
      lines += out.lines().count();
      assertThat(process.waitFor()).isEqualTo(128 + 15);
    } finally {
      process.destroyForcibly();
    }
    assertThat(TestVideos.read(drawn)).hasSize((int) lines).hasSizeLessThan(20_000);
    assertThat(folder.resolve("errors"))
        .content()
        .contains("Stopped after " + clip + ", frame " + (lines - 1));
    assertThat(folder.path().toFile().list()).containsOnly("drawn.mp4", "long.y4m", "errors");
  }

  @Test(groups = "slow")
  void theBenchmarkComparesWithDecodingAlone() {
    assertThat(
            Run.of("bench", "video", "--video-frames=3", "--repeat=1", "--seconds=0")
                .expect(0)
                .out())
        .contains("3 frames of 1920x1080", "decoding alone", "yuv_to_bgr", "Agrees: 3 lines");
  }

  private static Run fromCamera(String graph, Object... more) {
    return Run.of("detect", "--camera-driver", "lavfi", "--camera", graph, more);
  }

  private static List<Integer> framesOf(Run run) {
    return run.jsonLines().stream().map(line -> line.get("frame").getAsInt()).toList();
  }

  private Path writeAvi() {
    Path written = folder.resolve("clip.avi");
    int mjpeg = VideoWriter.fourcc((byte) 'M', (byte) 'J', (byte) 'P', (byte) 'G');
    try (VideoWriter writer =
        new VideoWriter(written.toString(), CAP_OPENCV_MJPEG, mjpeg, 25, new Size(240, 256))) {
      IntStream.range(0, 3).forEach(frame -> writer.write(Mats.copyOf(personIfEven(frame))));
    }
    return written;
  }

  private HostImage personIfEven(int frame) {
    return SCENE.region(0, frame % 2 == 0 ? 180 : 0, 240, 256);
  }

  /** Of a 16x16 frame with one value in each plane. */
  private float redOf(String format, int sampleBytes, int... values) throws IOException {
    ByteBuffer file = ByteBuffer.allocate(1000).order(ByteOrder.LITTLE_ENDIAN);
    file.put(("YUV4MPEG2 W16 H16 F25:1 C" + format + "\nFRAME\n").getBytes(US_ASCII));
    for (int plane = 0; plane < values.length; plane++) {
      for (int i = 0; i < (plane == 0 ? 256 : 64); i++) {
        file.putShort((short) values[plane]).position(file.position() - 2 + sampleBytes);
      }
    }
    Path clip =
        Files.write(folder.resolve("flat.y4m"), Arrays.copyOf(file.array(), file.position()));
    return TestVideos.read(clip).get(0).image().sample(8, 8, 2);
  }

  private Path clip(String name, int bytesCut) throws IOException {
    try (InputStream in = getClass().getResourceAsStream(name)) {
      byte[] bytes = in.readAllBytes();
      return Files.write(folder.resolve(name), Arrays.copyOf(bytes, bytes.length - bytesCut));
    }
  }
}
