package org.oclvision.cli.bench;

import static org.oclvision.warp.Interpolation.CUBIC;
import static org.oclvision.warp.Interpolation.LINEAR;
import static org.oclvision.warp.Interpolation.NEAREST;

import java.util.List;
import java.util.Locale;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.ComputeDevice;
import org.oclvision.DeviceKind;
import org.oclvision.HostImage;
import org.oclvision.PinnedImage;
import org.oclvision.SampleType;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.opencv.Mats;
import org.oclvision.warp.Interpolation;

/** The time of one rotation on the chosen device, beside the fastest rival for that device. */
final class WarpRates implements AutoCloseable {
  private static final int GPU_CALLS_PER_WAIT = 20;

  private final Bench bench;
  private final OurRotator ours;
  private final ComputeDevice device;
  private final boolean onGpu;

  WarpRates(Bench bench) {
    this.bench = bench;
    ours = new OurRotator(bench.devices.open());
    device = ours.accelerator.device();
    onGpu = device.kind() == DeviceKind.GPU;
  }

  /** Colour rotations by 30 degrees. Sizes past 1080p would take a CPU minutes. */
  void headlines() {
    for (int height : onGpu ? List.of(1080, 2160, 4320) : List.of(1080)) {
      try (Mat scene = scene(height)) {
        onDevice(scene, 30, LINEAR);
        onDevice(scene, 30, CUBIC);
        if (height == 1080) {
          hostToHost(scene, LINEAR);
          hostToHost(scene, CUBIC);
        }
      }
    }
  }

  /** Every format that NPP has, and colour at other angles. */
  void sweep() {
    try (Mat scene = scene(onGpu ? 2160 : 1080)) {
      for (Interpolation filter : List.of(NEAREST, LINEAR, CUBIC)) {
        for (SampleType type : SampleType.values()) {
          for (int channels : List.of(1, 3, 4)) {
            try (Mat image = StreetScene.converted(scene, channels, type)) {
              onDevice(image, 30, filter);
            }
          }
        }
        for (int degrees : List.of(0, 5, 45, 90, 180)) {
          onDevice(scene, degrees, filter);
        }
      }
    }
  }

  @Override
  public void close() {
    ours.close();
  }

  private void onDevice(Mat image, int degrees, Interpolation filter) {
    Section section = section(image, degrees, filter, "on the device");
    section.ours("oclvision", rate(ours, image, degrees, filter));
    if (onGpu) {
      section.ifPresent(
          "NPP",
          () -> {
            try (Rotator npp = new NppRotator(Npp.indexOf(device))) {
              section.rival("NPP", rate(npp, image, degrees, filter));
            }
          });
    } else {
      try (Rotator cpu = new OpenCvRotator.OnCpu()) {
        section.rival(OpenCvDevice.cpuLabel(), rate(cpu, image, degrees, filter));
      }
    }
    bench.report(section);
  }

  private Timing rate(Rotator rotator, Mat image, int degrees, Interpolation filter) {
    int calls = onGpu ? GPU_CALLS_PER_WAIT : 1;
    rotator.upload(image);
    Runnable work =
        () -> {
          for (int call = 0; call < calls; call++) {
            rotator.rotate(degrees, filter);
          }
          rotator.finish();
        };
    return bench.stopwatch.time(work).each(calls);
  }

  private void hostToHost(Mat image, Interpolation filter) {
    Stopwatch stopwatch = bench.stopwatch;
    Section section = section(image, 30, filter, "from host to host");
    HostImage view = Mats.view(image);
    try (Mat result = image.clone();
        PinnedImage from = Bench.pinnedCopy(ours.accelerator, view);
        PinnedImage to = Bench.pinnedCopy(ours.accelerator, view)) {

      Runnable pinned = () -> ours.warper.rotate(from, 30, filter, to);
      section.ours(
          "oclvision, Mat to Mat",
          stopwatch.time(
              () -> ours.warper.rotate(Mats.view(image), 30, filter, Mats.view(result))));
      section.ours("oclvision, between pinned images", stopwatch.time(pinned));
      section.stagesMs().putAll(stopwatch.stages(ours.accelerator, pinned));
      section.rival(
          OpenCvDevice.cpuLabel(),
          stopwatch.time(() -> OpenCvRotator.rotate(image, 30, filter, result)));
      section.ifPresent(
          "OpenCV OpenCL",
          () -> {
            try (Rotator rival = new OpenCvRotator.OnOpenCl(device)) {
              Runnable work =
                  () -> {
                    rival.upload(image);
                    rival.rotate(30, filter);
                    rival.download(result);
                  };
              section.rival("OpenCV OpenCL, Mat to Mat", stopwatch.time(work));
            }
          });
    }
    bench.report(section);
  }

  private Section section(Mat image, int degrees, Interpolation filter, String where) {
    String title =
        "Rotation by %s°, %sx%s %s, %s, %s"
            .formatted(
                degrees,
                image.cols(),
                image.rows(),
                Mats.view(image).format(),
                filter.name().toLowerCase(Locale.ROOT),
                where);
    return new Section(title, device.toString());
  }

  private static Mat scene(int height) {
    return Mats.copyOf(StreetScene.draw(height * 16 / 9, height));
  }
}
