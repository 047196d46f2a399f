package org.oclvision.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bytedeco.opencv.global.opencv_videoio.CAP_OPENCV_MJPEG;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bytedeco.opencv.opencv_core.Size;
import org.bytedeco.opencv.opencv_videoio.VideoWriter;
import org.oclvision.HostImage;
import org.oclvision.cli.support.StreetScene;
import org.oclvision.cli.support.Video;
import org.oclvision.opencv.Mats;
import org.testng.annotations.Test;

/**
 * The two clips are 48x32 and black, with a red top left corner. turned.mp4 has three frames and
 * asks for a quarter turn clockwise; slow.mkv has four frames, a second apart.
 */
public class VideoTest extends FolderTest {
  @Test
  void detectsAndDrawsEachFrame() throws IOException {
    HostImage scene = StreetScene.draw(240, 500);
    Path written = folder.resolve("clip.avi");
    int mjpeg = VideoWriter.fourcc((byte) 'M', (byte) 'J', (byte) 'P', (byte) 'G');
    try (VideoWriter writer =
        new VideoWriter(written.toString(), CAP_OPENCV_MJPEG, mjpeg, 25, new Size(240, 256))) {
      for (int top : new int[] {180, 0, 190}) {
        writer.write(Mats.copyOf(scene.region(0, top, 240, 256)));
      }
    }
    Path clip = Files.move(written, folder.resolve("12:30.avi"));
    Run run = Run.of("detect", clip, "--draw", folder.resolve("out")).expect(0);

    assertThat(run.jsonLines())
        .map(line -> line.get("frame") + ": " + line.getAsJsonArray("detections").size())
        .containsExactly("0: 1", "1: 0", "2: 1");
    assertThat(folder.resolve("out/12:30-frames").toFile().list())
        .containsOnly("000000.jpg", "000001.jpg", "000002.jpg");
  }

  @Test
  void turnsAPhonesVideoUpright() throws IOException {
    List<HostImage> frames = new ArrayList<>();
    try (Video video = Video.open(clip("turned.mp4", 0))) {
      video.forEachFrame((image, index) -> frames.add(image));
    }
    assertThat(frames).hasSize(3);
    assertThat(frames.get(0).toString()).startsWith("32x48 BGR");
    assertThat(frames.get(0).sample(28, 4, 2)).isGreaterThan(240);
    assertThat(frames.get(0).sample(28, 4, 0)).isLessThan(15);
    assertThat(frames.get(0).sample(4, 4, 2)).isLessThan(15);
  }

  @Test
  void reportsACutAfterTheGoodFrames() throws IOException {
    assertThat(Run.of("detect", clip("slow.mkv", 0)).expect(0).jsonLines()).hasSize(4);
    for (Path cut : List.of(clip("turned.mp4", 3), clip("slow.mkv", 170))) {
      Run run = Run.of("detect", cut).expect(1);
      assertThat(run.jsonLines()).hasSize(2);
      assertThat(run.err()).contains("cut off or damaged; 2 of its frames could be read");
    }
  }

  @Test
  void namesWhatIsNoVideo() throws IOException {
    Files.writeString(folder.resolve("text.mp4"), "not a video");
    Files.createFile(folder.resolve("empty.mp4"));
    assertThat(Run.of("detect", folder.path(), folder.resolve("absent.mp4")).expect(1).err())
        .contains("text.mp4: it is not a video", "empty.mp4: the file is empty", "no such file");
  }

  private Path clip(String name, int bytesCut) throws IOException {
    try (InputStream in = getClass().getResourceAsStream(name)) {
      byte[] bytes = in.readAllBytes();
      return Files.write(folder.resolve(name), Arrays.copyOf(bytes, bytes.length - bytesCut));
    }
  }
}
