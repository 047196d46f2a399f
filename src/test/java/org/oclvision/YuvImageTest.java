package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.oclvision.YuvColors.BT601_LIMITED;
import static org.oclvision.YuvColors.BT709_LIMITED;
import static org.oclvision.YuvLayout.I420;
import static org.oclvision.YuvLayout.NV12;
import static org.oclvision.YuvLayout.YUYV;
import static org.oclvision.testing.Refusals.refused;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.bytedeco.opencv.global.opencv_core;
import org.bytedeco.opencv.global.opencv_imgproc;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.Windows;
import org.oclvision.opencv.Mats;
import org.oclvision.tensor.Normalization;
import org.oclvision.tensor.PlanarTensor;
import org.oclvision.tensor.TensorShape;
import org.oclvision.testing.Oclgrind;
import org.oclvision.testing.TestDevices;
import org.oclvision.testing.TestImages;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;
import org.testng.annotations.Test;

@Test(dataProviderClass = TestDevices.class)
public class YuvImageTest {
  private static final int[][] SIZES = {
    {1, 1}, {2, 2}, {3, 5}, {18, 2}, {19, 4}, {64, 35}, {131, 19}
  };

  @Test(dataProvider = "schedules")
  public void everyLayoutSizeAndMatrixRoundsAsFloat64Does(Schedule schedule) {
    Accelerator gpu = TestDevices.with(schedule);
    for (YuvLayout layout : YuvLayout.values()) {
      for (int[] size : SIZES) {
        YuvFrame frame = new YuvFrame(size[0], size[1], layout);
        assertThat(frame.bytes()).hasSize(layout.byteCount(size[0], size[1]));
        for (YuvColors colors : YuvColors.values()) {
          frame.assertConverted(
              converted(gpu, YuvImage.of(frame.bytes(), size[0], size[1], layout, colors)), colors);
          frame.assertConverted(converted(gpu, frame.inSeparatePlanes(colors)), colors);
        }
      }
    }
  }

  @Test(dataProvider = "schedules")
  public void framesPastOneWorkItemOrOneLaunchAreWhole(Schedule schedule) {
    for (int[] size : new int[][] {{1920, 1080}, {8200, 3}, {1, 1_100_000}}) {
      YuvFrame frame = new YuvFrame(size[0], size[1], NV12);
      YuvImage image = YuvImage.of(frame.bytes(), size[0], size[1], NV12, BT709_LIMITED);
      frame.assertConverted(converted(TestDevices.with(schedule), image), BT709_LIMITED);
    }
  }

  @Test
  public void isWithinOneOfCvtColor() {
    Map<YuvLayout, Integer> codes =
        Map.of(
            NV12,
            opencv_imgproc.COLOR_YUV2BGR_NV12,
            YuvLayout.NV21,
            opencv_imgproc.COLOR_YUV2BGR_NV21,
            I420,
            opencv_imgproc.COLOR_YUV2BGR_I420,
            YUYV,
            opencv_imgproc.COLOR_YUV2BGR_YUYV,
            YuvLayout.UYVY,
            opencv_imgproc.COLOR_YUV2BGR_UYVY);
    codes.forEach(
        (layout, code) -> {
          // OpenCV takes any luma under 16 for 16, and the standard does not.
          byte[] bytes = new byte[layout.byteCount(320, 240)];
          Random random = new Random(1);
          for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) random.nextInt(16, 256);
          }
          boolean packed = layout.planes() == 1;
          PixelFormat format = PixelFormat.of(packed ? 2 : 1, SampleType.UINT8);
          try (Mat yuv = Mats.copyOf(HostImage.of(bytes, 320, packed ? 240 : 360, format));
              Mat theirs = new Mat();
              Mat ours =
                  Mats.copyOf(
                      converted(
                          TestDevices.best(),
                          YuvImage.of(Mats.view(yuv), 320, 240, layout, BT601_LIMITED)))) {
            opencv_imgproc.cvtColor(yuv, theirs, code);
            assertThat(opencv_core.norm(ours, theirs, opencv_core.NORM_INF, null))
                .as("%s", layout)
                .isLessThanOrEqualTo(1);
          }
        });
  }

  @Test(dataProvider = "schedules")
  public void takesStridesAndPinnedMemory(Schedule schedule) {
    Accelerator gpu = TestDevices.with(schedule);
    for (YuvLayout layout : List.of(NV12, I420, YUYV)) {
      YuvFrame frame = new YuvFrame(38, 21, layout);
      ByteBuffer padded = ByteBuffer.wrap(frame.inOneArray(10, layout == I420 ? 5 : 10));
      int stride = (layout == YUYV ? 76 : 38) + 10;
      YuvImage strided = YuvImage.of(padded, 38, 21, layout, BT601_LIMITED, stride);
      frame.assertConverted(converted(gpu, strided), BT601_LIMITED);

      PinnedImage memory = gpu.allocatePinned(layout.byteCount(38, 21), 1, PixelFormat.GRAY8);
      YuvImage pinned = YuvImage.of(memory, 38, 21, layout, BT601_LIMITED);
      memory.buffer().put(frame.bytes());
      frame.assertConverted(converted(gpu, pinned), BT601_LIMITED);
      memory.close();
      assertThatIllegalStateException().isThrownBy(() -> gpu.upload(pinned));
      assertThatIllegalStateException().isThrownBy(pinned::toBgr);
    }
  }

  @Test(dataProvider = "schedules")
  public void regionsAndTurnsAreThoseOfTheConvertedFrame(Schedule schedule) {
    Accelerator gpu = TestDevices.with(schedule);
    for (YuvLayout layout : YuvLayout.values()) {
      YuvImage frame = new YuvFrame(45, 38, layout).inSeparatePlanes(BT709_LIMITED);
      try (Mat expected = Mats.copyOf(frame)) {
        for (int turns = 0; turns < 4; turns++) {
          for (int at = 0; at < 4; at++) {
            YuvImage part = frame.turned(turns - 4).region(at, at / 2, 30 + at, 31 - at);
            assertThat(converted(gpu, part).toByteArray())
                .isEqualTo(Mats.view(expected).region(at, at / 2, 30 + at, 31 - at).toByteArray());
          }
          opencv_core.rotate(expected.clone(), expected, opencv_core.ROTATE_90_COUNTERCLOCKWISE);
        }
      }
    }
  }

  @Test(dataProvider = "schedules")
  public void leavesTheSurroundingsOfADestinationAlone(Schedule schedule) {
    YuvImage frame = new YuvFrame(26, 9, NV12).inSeparatePlanes(BT709_LIMITED);
    HostImage expected = TestImages.noise(41, 12, PixelFormat.BGR8, 1);
    try (DeviceImage canvas = TestDevices.with(schedule).upload(expected)) {
      frame.copyTo(canvas.region(3, 1, 26, 9));
      frame.copyTo(expected.region(3, 1, 26, 9));
      assertThat(canvas.download().toByteArray()).isEqualTo(expected.toByteArray());
    }
  }

  @Test
  public void turnedFramesOfManyBandsAreTheSameOnTheHost() {
    for (YuvLayout layout : YuvLayout.values()) {
      YuvImage frame = new YuvFrame(403, 301, layout).inSeparatePlanes(BT709_LIMITED);
      for (int turns = 0; turns < 4; turns++) {
        converted(TestDevices.best(), frame.turned(turns));
      }
    }
  }

  @Test
  public void turnedFramesOfAFewPixelsAreTheSameOnTheHost() {
    for (YuvLayout layout : YuvLayout.values()) {
      for (int size = 0; size < 6 * 6; size++) {
        int width = 1 + size % 6;
        int height = 1 + size / 6;
        byte[] bytes = new YuvFrame(width, height, layout).bytes();
        for (int turns = 0; turns < 4; turns++) {
          converted(
              TestDevices.best(),
              YuvImage.of(bytes, width, height, layout, BT709_LIMITED).turned(turns));
        }
      }
    }
  }

  @Test
  public void convertsOntoItsOwnMemory() {
    YuvFrame frame = new YuvFrame(400, 300, NV12);
    byte[] memory = new byte[400 * 300 * 3];
    ByteBuffer.wrap(memory).put(frame.bytes());
    HostImage bgr = HostImage.of(memory, 400, 300, PixelFormat.BGR8);
    YuvImage.of(memory, 400, 300, NV12, BT709_LIMITED).copyTo(bgr);
    frame.assertConverted(bgr, BT709_LIMITED);
  }

  @Test
  public void featuresReadItAsBgrAndAllocateNothingAfterTheFirstFrame() {
    Accelerator gpu = TestDevices.best();
    YuvImage frame = new YuvFrame(81, 140, YUYV).inSeparatePlanes(BT709_LIMITED);
    try (HogDetector detector = HogDetector.create(gpu, HogModel.people());
        Warper warper = Warper.create(gpu)) {
      Windows windows = Windows.all();
      assertThat(detector.score(frame, windows, Double.NEGATIVE_INFINITY))
          .isNotEmpty()
          .isEqualTo(detector.score(frame.toBgr(), windows, Double.NEGATIVE_INFINITY));
      assertThat(warper.apply(Warp.rotate(30), frame).toByteArray())
          .isEqualTo(warper.apply(Warp.rotate(30), frame.toBgr()).toByteArray());
      long allocations = gpu.usage().allocations();
      warper.apply(Warp.rotate(30), frame);
      assertThat(gpu.usage().allocations()).isEqualTo(allocations);
      refused(() -> warper.apply(Warp.rotate(30), frame.toBgr(), frame), "cannot be written");
    }
  }

  @Test
  public void tensorsAndUsersKernelsReadItAsBgr() {
    Accelerator gpu = TestDevices.best();
    YuvImage frame = new YuvFrame(21, 6, I420).inSeparatePlanes(BT709_LIMITED);
    String copy =
        """
        #include <oclvision/image.h>
        kernel void copy(global const uchar* from, Layout source, global uchar* to, Layout target) {
          const int x = get_global_id(0), y = get_global_id(1);
          to[row_start(target, y) + x] = from[row_start(source, y) + x];
        }
        """;
    try (PlanarTensor tensor = PlanarTensor.allocate(gpu, TensorShape.nchw(1, 3, 6, 21));
        ComputeProgram program = gpu.compile(copy)) {
      tensor.write(0, frame, Normalization.to(ChannelOrder.RGB));
      assertThat(tensor.toArray()[6 * 21 - 1]).isEqualTo(frame.toBgr().sample(20, 5, 2));

      HostImage copied = HostImage.allocate(21, 6, PixelFormat.BGR8);
      program.kernel("copy").run(WorkSize.of(63, 6), frame, copied);
      assertThat(copied.toByteArray()).isEqualTo(frame.toBgr().toByteArray());
      refused(() -> program.kernel("copy").run(WorkSize.of(63, 6), copied, frame), "be written");
    }
  }

  @Test
  public void refusesWhatIsNoFrame() {
    refused(() -> YuvImage.of(new byte[23], 4, 4, NV12, BT601_LIMITED), "plane 1 of a 4x4 NV12");
    refused(() -> YuvImage.of(new byte[24], 0, 4, NV12, BT601_LIMITED), "no pixels");
    refused(() -> YuvImage.of(new byte[24], 1 << 30, 4, YUYV, BT601_LIMITED), "past the limit");
    ByteBuffer buffer = ByteBuffer.allocate(99);
    refused(() -> YuvImage.of(buffer, 4, 4, YUYV, BT601_LIMITED, 4), "more than its stride");
    refused(
        () -> YuvImage.ofPlanes(List.of(buffer), new int[] {4}, 4, 4, I420, BT601_LIMITED),
        "I420 has 3 planes");
    HostImage gaps = HostImage.allocate(8, 8, PixelFormat.GRAY8).region(0, 0, 4, 6);
    refused(() -> YuvImage.of(gaps, 4, 4, NV12, BT601_LIMITED), "without gaps");
    YuvImage frame = YuvImage.of(buffer, 4, 4, NV12, BT601_LIMITED);
    refused(() -> frame.region(1, 1, 4, 1), "not inside");
    refused(() -> frame.toBgr().copyTo(frame), "cannot be written");
  }

  @Test(groups = "slow", dataProvider = "schedules", dataProviderClass = Oclgrind.class)
  public void hasNoRacesAndStaysInBounds(Schedule schedule) {
    Oclgrind.assertRanEveryKernel(Oclgrind.run(schedule, OnOclgrind.class), "yuv");
  }

  /** Of many widths, since the CPU's vectors reach past their own pixels. */
  static final class OnOclgrind {
    private OnOclgrind() {}

    public static void main(String[] arguments) {
      for (YuvLayout layout : YuvLayout.values()) {
        for (int width : new int[] {9, 17, 18, 35}) {
          YuvImage frame = new YuvFrame(width, 3, layout).inSeparatePlanes(BT709_LIMITED);
          converted(TestDevices.best(), frame);
          converted(TestDevices.best(), frame.turned(width).region(1, 1, 2, 2));
        }
      }
    }
  }

  /** On the device, which must give the host's bytes. */
  private static HostImage converted(Accelerator gpu, YuvImage frame) {
    try (DeviceImage uploaded = gpu.upload(frame)) {
      HostImage bgr = uploaded.download();
      assertThat(bgr.buffer().mismatch(frame.toBgr().buffer())).isEqualTo(-1);
      return bgr;
    }
  }
}
