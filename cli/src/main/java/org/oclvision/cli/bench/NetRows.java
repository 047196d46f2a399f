package org.oclvision.cli.bench;

import java.util.List;
import java.util.function.Consumer;
import org.oclvision.ComputeDevice;
import org.oclvision.cli.support.NetFiles;
import org.oclvision.cli.support.NetPrecision;
import picocli.CommandLine.Option;

/** The options that choose the rows of the suites that run networks, and OpenCV's rows. */
final class NetRows {
  enum Rival {
    CPU,
    OPENCL,
    NONE
  }

  @Option(
      names = "--net-precisions",
      paramLabel = "NAME",
      split = ",",
      description = "net and pose: fp32, fp16. Default: both.")
  List<NetPrecision> precisions = List.of(NetPrecision.values());

  @Option(
      names = "--net-rivals",
      paramLabel = "NAME",
      split = ",",
      description = "net and pose: OpenCV's cpu or opencl path, or none. Default: both.")
  List<Rival> rivals = List.of(Rival.CPU, Rival.OPENCL);

  /** Hands over the network on OpenCV's CPU path, if that is wanted and present. */
  void onCpu(Section section, NetFiles files, Consumer<OpenCvNet> measure) {
    if (rivals.contains(Rival.CPU)) {
      section.ifPresent("OpenCV CPU", () -> open(files, false, measure));
    }
  }

  void onOpenCl(
      Section section, ComputeDevice device, NetFiles files, Consumer<OpenCvNet> measure) {
    if (rivals.contains(Rival.OPENCL)) {
      section.ifPresent(
          "OpenCV OpenCL",
          () -> {
            OpenCvDevice.useForDnn(device);
            open(files, true, measure);
          });
    }
  }

  private static void open(NetFiles files, boolean onOpenCl, Consumer<OpenCvNet> measure) {
    if (files.prototxt() == null) {
      throw new AbsentException("it is timed only with Caffe models");
    }
    try (OpenCvNet openCv = new OpenCvNet(files, onOpenCl)) {
      measure.accept(openCv);
    }
  }
}
