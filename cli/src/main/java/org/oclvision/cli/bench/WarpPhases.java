package org.oclvision.cli.bench;

import static org.bytedeco.opencv.global.opencv_core.getNumThreads;
import static org.oclvision.warp.Interpolation.CUBIC;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.bytedeco.opencv.opencv_core.Mat;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.ComputeDevice;
import org.oclvision.HostImage;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.opencv.Mats;

/** Every phase from an image file to a rotated TIFF, with every library on every device. */
final class WarpPhases {
  private static final double DEGREES = 30;

  private final Bench bench;
  private final Path file;
  private final int chain;
  private final @Nullable Path folder;
  private final HostImage image;
  private final ExactRotation exact;
  private final List<ComputeDevice> devices;
  private final Map<String, Section> phases = new LinkedHashMap<>();

  /** The one phase that also holds the differences and the absent back ends. */
  private final String rotations;

  /** The TIFFs go into the folder, and without one they are not kept. */
  WarpPhases(Bench bench, Path file, int chain, @Nullable Path folder) {
    this.bench = bench;
    this.file = file;
    this.chain = chain;
    this.folder = folder;
    image = ImageFiles.read(file);
    exact = new ExactRotation(image, DEGREES);
    rotations = chain + " chained 30° cubic rotations";
    devices =
        bench.devices.namesDevice() ? List.of(bench.devices.chosenDevice()) : Accelerator.devices();
  }

  void run() {
    List<String> names =
        List.of(
            "load",
            "initialisation",
            "first upload",
            "upload",
            "first rotation",
            rotations,
            "download",
            "save");
    String on = String.join("; ", devices.stream().map(ComputeDevice::toString).toList());
    for (String name : names) {
      String title =
          "Warp of %sx%s %s: %s".formatted(image.width(), image.height(), image.format(), name);
      phases.put(name, new Section(title, on));
    }
    phase("load").facts().put("The reader", "the same for every back end");
    phase("save").facts().put("The writer", "the same for every back end");
    phase("first rotation").facts().put("It includes", "building or loading the kernels");
    for (ComputeDevice device : devices) {
      measure(
          "oclvision",
          "OpenCL " + device.index(),
          () -> new OurRotator(bench.devices.open(device)));
    }
    measure("OpenCV", getNumThreads() + " CPU threads", OpenCvRotator.OnCpu::new);
    for (ComputeDevice device : devices) {
      measure("OpenCV", "OpenCL " + device.index(), () -> new OpenCvRotator.OnOpenCl(device));
    }
    phase(rotations).ifPresent("NPP", this::measureNpp);
    phases.values().forEach(bench::report);
  }

  private void measureNpp() {
    List<String> names = Npp.devices();
    for (int index = 0; index < names.size(); index++) {
      int device = index;
      phase(rotations).facts().put("CUDA " + device, names.get(device));
      measure("NPP", "CUDA " + device, () -> new NppRotator(device));
    }
  }

  private void measure(String library, String device, Supplier<Rotator> opening) {
    String label = library + " on " + device;
    phase(rotations)
        .ifPresent(
            label,
            () -> {
              List<Rotator> opened = new ArrayList<>();
              Timing initialisation = Stopwatch.once(() -> opened.add(opening.get()));
              try (Rotator rotator = opened.get(0);
                  Mat given = Mats.copyOf(image);
                  Mat result = given.clone()) {
                Map<String, Timing> times = time(rotator, label, given, result);
                times.put("initialisation", initialisation);
                times.forEach(
                    (name, time) -> phase(name).add(label, rotator instanceof OurRotator, time));
                compare(rotator, label, given, result);
              }
            });
  }

  private Map<String, Timing> time(Rotator rotator, String label, Mat given, Mat result) {
    Stopwatch stopwatch = bench.stopwatch;
    Runnable upload =
        () -> {
          rotator.upload(given);
          rotator.finish();
        };
    Map<String, Timing> times = new LinkedHashMap<>();
    times.put("load", stopwatch.time(() -> ImageFiles.read(file)));
    times.put("first upload", Stopwatch.once(upload));
    times.put("upload", stopwatch.time(upload));
    times.put("first rotation", Stopwatch.once(() -> rotate(rotator, 1)));
    times.put(rotations, stopwatch.time(() -> rotate(rotator, chain)));
    // The picture to save has been through one chain alone.
    upload.run();
    rotate(rotator, chain);
    times.put("download", stopwatch.time(() -> rotator.download(result)));
    Path tiff =
        folder == null
            ? OutputFiles.temporary(".tif")
            : bench.outputs.claimIn(folder, label.replace(' ', '-'), ".tif");
    times.put("save", Stopwatch.once(() -> ImageFiles.write(tiff, Mats.view(result))));
    return times;
  }

  private void compare(Rotator rotator, String label, Mat given, Mat result) {
    rotator.upload(given);
    rotate(rotator, 1);
    rotator.download(result);
    ExactRotation.Difference difference = exact.differenceOf(Mats.view(result));
    String what = label + ", one rotation's difference from exact";
    if (rotator instanceof OurRotator) {
      phase(rotations).check(difference.largest() <= exact.tolerance(), what + ": " + difference);
    } else {
      phase(rotations).facts().put(what, difference.toString());
    }
  }

  private static void rotate(Rotator rotator, int times) {
    for (int done = 0; done < times; done++) {
      if (done > 0) {
        rotator.keepResult();
      }
      rotator.rotate(DEGREES, CUBIC);
    }
    rotator.finish();
  }

  private Section phase(String name) {
    return Objects.requireNonNull(phases.get(name));
  }
}
