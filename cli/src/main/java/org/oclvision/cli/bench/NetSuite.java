package org.oclvision.cli.bench;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.oclvision.Accelerator;
import org.oclvision.ComputeDevice;
import org.oclvision.cli.support.NetFiles;
import org.oclvision.cli.support.NetPrecision;
import org.oclvision.cli.support.NetValues;
import org.oclvision.cli.support.Size;
import org.oclvision.cli.support.Units;
import org.oclvision.cli.support.UsageException;
import org.oclvision.net.Blob;
import org.oclvision.net.Network;
import org.oclvision.net.NetworkOutputs;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.seeded.PoseNet;
import picocli.CommandLine.Option;

/** Networks shaped like OpenPose's, with seeded weights, beside OpenCV's dnn. */
final class NetSuite implements Suite {
  private static final int MAX_SIDE = 4096;

  @Option(
      names = "--nets",
      paramLabel = "NAME",
      split = ",",
      description = "net: body_25, coco, lightweight. Default: all.")
  List<PoseNet> nets = List.of(PoseNet.values());

  @Option(
      names = "--net-size",
      paramLabel = "WxH",
      description = "net: the input's size. Default: ${DEFAULT-VALUE}.")
  Size size = new Size(656, 368);

  @Option(names = "--net-profile", description = "net: prints the time of each layer.")
  boolean profile;

  private final NetRows rows;

  NetSuite(NetRows rows) {
    this.rows = rows;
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
    Constant input = NetValues.noise(Shape.of(1, 3, size.height(), size.width()));
    nets.forEach(net -> measure(bench, net, input));
  }

  private void measure(Bench bench, PoseNet net, Constant input) {
    NetFiles files = NetFiles.seeded(net.prototxt());
    ComputeDevice device = bench.devices.chosenDevice();
    Section section =
        new Section("Network shaped like " + net + ", " + size + ", batch 1", device.toString());
    Map<NetPrecision, float[]> results = new LinkedHashMap<>();
    for (NetPrecision precision : rows.precisions) {
      results.put(precision, timeOurs(bench, section, files, input, precision));
    }
    rows.onCpu(
        section,
        files,
        openCv -> {
          section.rival(OpenCvDevice.cpuLabel(), bench.stopwatch.time(() -> openCv.forward(input)));
          compare(section, results, openCv.forward(input));
        });
    rows.onOpenCl(
        section,
        device,
        files,
        openCv ->
            section.rival(
                "OpenCV OpenCL, from and to a Mat",
                bench.stopwatch.time(() -> openCv.forward(input))));
    bench.report(section);
  }

  private float[] timeOurs(
      Bench bench, Section section, NetFiles files, Constant values, NetPrecision precision) {
    // The first accelerator warms the program cache; the second shows what a later start costs.
    try (Accelerator accelerator = bench.devices.open()) {

      Network.create(accelerator, files.read(), precision.value())
          .forward(NetValues.upload(accelerator, values));
    }
    try (Accelerator accelerator = bench.devices.open();
        Blob input = NetValues.upload(accelerator, values)) {
      long start = System.nanoTime();

      try (Network network = Network.create(accelerator, files.read(), precision.value());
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

  private static void compare(
      Section section, Map<NetPrecision, float[]> results, float[] expected) {
    results.forEach(
        (precision, result) -> {
          double error = NetValues.relativeError(result, expected);
          section.check(
              error <= NetValues.tolerance(precision.value()),
              String.format(Locale.ROOT, "%s with OpenCV CPU, relative L2 %.1e", precision, error));
        });
  }
}
