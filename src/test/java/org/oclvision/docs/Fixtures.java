package org.oclvision.docs;

import java.io.File;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.Accelerator;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.YuvLayout;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogGeometry;
import org.oclvision.hog.HogModel;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.opencv.Mats;
import org.oclvision.tensor.PlanarTensor;
import org.oclvision.tensor.TensorShape;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TestImages;
import org.oclvision.warp.Warper;

/** The variables that the docs' snippets assume: each public method gives the one of its name. */
public class Fixtures {
  /** Gives a variable another meaning on one page. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface On {
    String page();

    String name();
  }

  private Accelerator accelerator;

  protected final void close() {
    if (accelerator != null) {
      accelerator.close();
    }
  }

  protected final void mark(double x, double y) {
    System.out.println(x + " " + y);
  }

  public Accelerator gpu() {
    if (accelerator == null) {
      accelerator = Accelerator.open();
    }
    return accelerator;
  }

  public HogDetector detector() {
    return HogDetector.create(gpu(), HogModel.people());
  }

  public Warper warper() {
    return Warper.create(gpu());
  }

  public HostImage image() {
    return TestImages.noise(160, 136, PixelFormat.BGR8, 1);
  }

  public HostImage frame() {
    return TestImages.noise(640, 480, PixelFormat.BGR8, 2);
  }

  @On(page = "hog.md", name = "frame")
  public Mat frameAsMat() {
    return Mats.copyOf(frame());
  }

  @On(page = "runtime.md", name = "frame")
  public DeviceImage frameOnDevice() {
    return deviceImage();
  }

  public List<HostImage> frames() {
    return Collections.nCopies(6, image());
  }

  public DeviceImage deviceImage() {
    return gpu().upload(image());
  }

  public HostImage grey() {
    return TestImages.noise(64, 48, PixelFormat.GRAY8, 3);
  }

  public HostImage crop() {
    return image().region(0, 0, 40, 40);
  }

  public HostImage background() {
    return image();
  }

  public HostImage thumbnail() {
    return HostImage.allocate(640, 360, PixelFormat.BGR8);
  }

  public File photo() {
    Path file = Path.of("photo.png");
    ImageFiles.write(file, frame());
    return file.toFile();
  }

  @On(page = "warps.md", name = "photo")
  public HostImage photoAsImage() {
    return frame();
  }

  public byte[] bytes() {
    return new byte[YuvLayout.NV12.byteCount(1920, 1080)];
  }

  public Path video() throws IOException {
    String frame = "FRAME\n" + "x".repeat(YuvLayout.I420.byteCount(160, 136));
    return Files.writeString(Path.of("video.y4m"), "YUV4MPEG2 W160 H136 F25:1\n" + frame.repeat(3));
  }

  public Lens lens() {
    return Lens.of(500, 500, 320, 240, k1(), k2(), p1(), p2(), k3());
  }

  public HogGeometry geometry() {
    return HogModel.people().geometry();
  }

  public float[] weightsThenBias() {
    return new float[geometry().descriptorLength() + 1];
  }

  public Path file() {
    return Path.of("file");
  }

  @On(page = "own-kernels.md", name = "file")
  public Path kernelFile() throws IOException {
    Snippet kernel =
        Snippet.all().stream()
            .filter(it -> it.page().equals("own-kernels.md") && it.language().equals("c"))
            .findFirst()
            .orElseThrow();
    return Files.writeString(file(), kernel.code());
  }

  public Path prototxt() {
    return SharedData.path("nets/pose/lightweight_openpose/pose_deploy.prototxt");
  }

  public Path caffemodel() {
    return prototxt().resolveSibling("pose.caffemodel");
  }

  public float[] floats() {
    return new float[57 * 46 * 62];
  }

  public PlanarTensor a() {
    return PlanarTensor.allocate(gpu(), TensorShape.nhwc(1, 4, 4, 3));
  }

  public PlanarTensor b() {
    return a();
  }

  public PlanarTensor c() {
    return a();
  }

  public HostImage depth() {
    return TestImages.noise(512, 424, PixelFormat.GRAY16, 4);
  }

  public HostImage color() {
    return HostImage.allocate(1920, 1080, PixelFormat.BGR8);
  }

  public Path kinect2Folder() {
    return SharedData.path("depth/calib/kinect2_196605135147");
  }

  public Path folder() {
    return kinect2Folder();
  }

  public Path depthYaml() {
    return SharedData.path("depth/calib/ros_kinect1/calibration_depth.yaml");
  }

  public Path colorYaml() {
    return depthYaml().resolveSibling("calibration_rgb.yaml");
  }

  public Path extrinsicsYaml() {
    return depthYaml().resolveSibling("kinect_params.yaml");
  }

  public Path json() {
    return SharedData.path("depth/calib/azure_kinect/TestCalibration.json");
  }

  public double[] rotationByRows() {
    return new double[] {1, 0, 0, 0, 1, 0, 0, 0, 1};
  }

  public double[] translation() {
    return new double[] {0.05, 0, 0};
  }

  public double k1() {
    return 0.09;
  }

  public double k2() {
    return -0.27;
  }

  public double k3() {
    return 0.1;
  }

  public double p1() {
    return 0;
  }

  public double p2() {
    return 0;
  }
}
