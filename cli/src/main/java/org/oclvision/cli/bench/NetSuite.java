package org.oclvision.cli.bench;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.oclvision.Accelerator;
import org.oclvision.ComputeDevice;
import org.oclvision.cli.support.NetPrecision;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Size;
import org.oclvision.cli.support.Units;
import org.oclvision.cli.support.UsageException;
import org.oclvision.net.Blob;
import org.oclvision.net.Network;
import org.oclvision.net.NetworkModel;
import org.oclvision.net.NetworkOutputs;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.seeded.PoseNet;
import org.oclvision.net.seeded.SeededWeights;
import picocli.CommandLine.Option;

/** Networks shaped like OpenPose's, with seeded weights, beside OpenCV's dnn. */
final class NetSuite implements Suite {
  private static final int MAX_SIDE = 4096;

  enum Rival {
    CPU,
    OPENCL,
    NONE
  }

  @Option(
      names = "--nets",
      paramLabel = "NAME",
      split = ",",
      description = "For net: body_25, coco, lightweight. Default: all.")
  List<PoseNet> nets = List.of(PoseNet.values());

  @Option(
      names = "--net-size",
      paramLabel = "WxH",
      description = "For net: the input's size. Default: ${DEFAULT-VALUE}.")
  Size size = new Size(656, 368);

  @Option(
      names = "--net-precisions",
      paramLabel = "NAME",
      split = ",",
      description = "For net: fp32, fp16. Default: both.")
  List<NetPrecision> precisions = List.of(NetPrecision.values());

  @Option(
      names = "--net-rivals",
      paramLabel = "NAME",
      split = ",",
      description = "For net: OpenCV's cpu or opencl path, or none. Default: both.")
  List<Rival> rivals = List.of(Rival.CPU, Rival.OPENCL);

  @Option(names = "--net-profile", description = "For net: prints the time of each layer.")
  boolean profile;

  private record Job(Path prototxt, Path caffemodel, Constant input) {
    Blob upload(Accelerator accelerator) {
      Blob blob = Blob.allocate(accelerator, input.shape().toList());
      blob.write(input.floats());
      return blob;
    }
  }

  @Override
  public String name() {
    return "net";
  }

  @Override
  public void run(Bench bench) {
    if (Math.min(size.width(), size.height()) < 1
        || Math.max(size.width(), size.height()) > MAX_SIDE) {
      throw new UsageException("--net-size must be from 1x1 to " + MAX_SIDE + "x" + MAX_SIDE);
    }
    for (PoseNet net : nets) {
      Job job =
          new Job(
              OutputFiles.temporary(".prototxt"),
              OutputFiles.temporary(".caffemodel"),
              OpenCvNet.noise(Shape.of(1, 3, size.height(), size.width())));
      try {
        OutputFiles.writeText(job.prototxt, net.prototxt());
        SeededWeights.write(job.prototxt, job.caffemodel, 1);
        measure(bench, net, job);
      } finally {
        job.prototxt.toFile().delete();
        job.caffemodel.toFile().delete();
      }
    }
  }

  private void measure(Bench bench, PoseNet net, Job job) {
    ComputeDevice device;
    try (Accelerator accelerator = bench.devices.open()) {
      device = accelerator.device();
    }
    Section section =
        new Section("Network shaped like " + net + ", " + size + ", batch 1", device.toString());
    Map<NetPrecision, float[]> results = new LinkedHashMap<>();
    for (NetPrecision precision : precisions) {
      results.put(precision, timeOurs(bench, section, job, precision));
    }
    if (rivals.contains(Rival.CPU)) {
      section.ifPresent("OpenCV CPU", () -> timeCpu(bench, section, job, results));
    }
    if (rivals.contains(Rival.OPENCL)) {
      section.ifPresent("OpenCV OpenCL", () -> timeOpenCl(bench, section, job, device));
    }
    bench.report(section);
  }

  private float[] timeOurs(Bench bench, Section section, Job job, NetPrecision precision) {
    // The first accelerator warms the program cache; the second shows what a later start costs.
    try (Accelerator accelerator = bench.devices.open()) {
      NetworkModel model = NetworkModel.readCaffe(job.prototxt, job.caffemodel);
      Network.create(accelerator, model, precision.value()).forward(job.upload(accelerator));
    }
    try (Accelerator accelerator = bench.devices.open();
        Blob input = job.upload(accelerator)) {
      long start = System.nanoTime();
      NetworkModel model = NetworkModel.readCaffe(job.prototxt, job.caffemodel);
      try (Network network = Network.create(accelerator, model, precision.value());
          NetworkOutputs outputs = network.forward(input)) {
        String load = Units.rounded((System.nanoTime() - start) / 1e6) + " ms";
        Runnable pass = () -> network.forwardInto(input, outputs.asMap());
        section.ours(
            "oclvision " + precision + ", on the device", bench.stopwatch.time(accelerator, pass));
        String memory = Units.bytes(accelerator.usage().deviceBytes());
        section.facts().put("Our " + precision, "loads in " + load + ", device memory " + memory);
        if (profile) {
          Map<String, Double> layers = bench.stopwatch.stages(accelerator, pass);
          section.facts().put("Our " + precision + " layers, ms", Units.list(layers));
        }
        return outputs.blob().toArray();
      }
    }
  }

  private static void timeCpu(
      Bench bench, Section section, Job job, Map<NetPrecision, float[]> results) {
    try (OpenCvNet openCv = new OpenCvNet(job.prototxt, job.caffemodel, false)) {
      section.rival(OpenCvDevice.cpuLabel(), bench.stopwatch.time(() -> openCv.forward(job.input)));
      float[] expected = openCv.forward(job.input);
      for (Map.Entry<NetPrecision, float[]> result : results.entrySet()) {
        double error = OpenCvNet.relativeError(result.getValue(), expected);
        section.check(
            error <= OpenCvNet.tolerance(result.getKey().value()),
            String.format(
                Locale.ROOT, "%s with OpenCV CPU, relative L2 %.1e", result.getKey(), error));
      }
    }
  }

  private static void timeOpenCl(Bench bench, Section section, Job job, ComputeDevice device) {
    OpenCvDevice.useForDnn(device);
    try (OpenCvNet openCv = new OpenCvNet(job.prototxt, job.caffemodel, true)) {
      section.rival(
          "OpenCV OpenCL, from and to a Mat",
          bench.stopwatch.time(() -> openCv.forward(job.input)));
    }
  }
}
