package org.oclvision.cli.bench;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.oclvision.Accelerator;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.PinnedImage;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.cli.support.NetFiles;
import org.oclvision.cli.support.NetPrecision;
import org.oclvision.cli.support.NetValues;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Units;
import org.oclvision.cli.support.UsageException;
import org.oclvision.net.Blob;
import org.oclvision.net.Network;
import org.oclvision.net.NetworkModel;
import org.oclvision.net.NetworkOutputs;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.seeded.PoseNet;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.Person;
import org.oclvision.pose.PoseEstimator;
import org.oclvision.pose.PoseOptions;
import org.oclvision.pose.planted.PlantedMaps;
import org.oclvision.pose.planted.PlantedModel;
import org.oclvision.pose.planted.Skeletons;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;
import picocli.CommandLine.Option;

/** From a video frame to people: with next to no network, and then with a whole one. */
final class PoseSuite implements Suite {
  private static final int WIDTH = 1280;
  private static final int HEIGHT = 720;
  private static final int NET_WIDTH = 656;
  private static final int NET_HEIGHT = 368;
  private static final int MOST_PEOPLE = 30;
  private static final BodyLayout LAYOUT = BodyLayout.COCO;
  private static final PoseOptions OPTIONS = PoseOptions.defaults();
  private static final Set<String> OWN_STAGES =
      Set.of("upload", "input", "peaks", "limbs", "download", "assembly");

  @Option(
      names = "--pose-model",
      paramLabel = "FILE",
      description = "pose: a trained model, in place of the seeded one.")
  @Nullable Path model;

  @Option(names = "--pose-prototxt", paramLabel = "FILE", description = "pose: its layers.")
  @Nullable Path prototxt;

  @Option(
      names = "--pose-people",
      paramLabel = "N",
      description = "pose: how many people are planted. Default: ${DEFAULT-VALUE}.")
  int people = 10;

  private final NetRows rows;

  PoseSuite(NetRows rows) {
    this.rows = rows;
  }

  @Override
  public Stream<Path> inputFiles() {
    return Stream.concat(Stream.ofNullable(model), Stream.ofNullable(prototxt));
  }

  @Override
  public String name() {
    return "pose";
  }

  @Override
  public void run(Bench bench) {
    if (people < 0 || people > MOST_PEOPLE) {
      throw new UsageException("--pose-people must be from 0 to " + MOST_PEOPLE);
    }
    if (model == null && prototxt != null) {
      throw new UsageException("--pose-prototxt needs --pose-model");
    }
    NetFiles trained = model == null ? null : new NetFiles(model, prototxt);
    List<Person> planted = Skeletons.crowd(LAYOUT, people, NET_WIDTH, NET_HEIGHT, 1);
    PlantedMaps maps = new PlantedMaps(LAYOUT, NET_WIDTH, NET_HEIGHT).plant(planted);
    try (Accelerator accelerator = bench.devices.open();
        PinnedImage frame = pinnedFrame(bench, accelerator)) {
      Job job = new Job(bench, accelerator, frame);
      timeOutsideTheNet(job, plant(PlantedModel.smallestNet(LAYOUT.channels()), maps).read());
      if (trained != null) {
        timeWhole(job, trained, trained);
      } else {
        NetFiles seeded = plant(PoseNet.LIGHTWEIGHT.prototxt(), maps);
        Path unplanted = OutputFiles.temporary(".prototxt");
        OutputFiles.writeText(unplanted, PoseNet.LIGHTWEIGHT.prototxt());
        timeWhole(job, seeded, new NetFiles(seeded.model(), unplanted));
      }
    }
  }

  private record Job(Bench bench, Accelerator accelerator, PinnedImage frame) {
    Section section(String title) {
      return new Section(
          "Pose, %sx%s at %sx%s, %s".formatted(WIDTH, HEIGHT, NET_WIDTH, NET_HEIGHT, title),
          accelerator.device().toString());
    }

    Timing time(Runnable work) {
      return bench.stopwatch.time(work);
    }

    /** With the layers summed. */
    Map<String, Double> stages(Runnable work) {
      Map<String, Double> stages = new LinkedHashMap<>();
      bench
          .stopwatch
          .stages(accelerator, work)
          .forEach(
              (name, ms) ->
                  stages.merge(OWN_STAGES.contains(name) ? name : "net", ms, Double::sum));
      return stages;
    }
  }

  private void timeOutsideTheNet(Job job, NetworkModel smallest) {
    Section section = job.section("everything but the net, which is cut down to a few layers");
    HostImage ordinary = job.frame.copy();
    try (PoseEstimator estimator = PoseEstimator.create(job.accelerator, smallest);
        DeviceImage resident = job.accelerator.upload(ordinary)) {
      Runnable pinned = () -> estimator.estimate(job.frame, OPTIONS);
      section.ours("oclvision, from a pinned image", job.time(pinned));
      section.ours(
          "oclvision, from ordinary memory", job.time(() -> estimator.estimate(ordinary, OPTIONS)));
      section.ours(
          "oclvision, on the device", job.time(() -> estimator.estimate(resident, OPTIONS)));
      section.stagesMs().putAll(job.stages(pinned));
      checkPlanted(section, "", estimator.estimate(job.frame, OPTIONS));
    }
    job.bench.report(section);
  }

  /** {@code alone} is the same network without planted maps. */
  private void timeWhole(Job job, NetFiles files, NetFiles alone) {
    Section section =
        job.section(model != null ? "with " + model : "with a seeded net shaped like LIGHTWEIGHT");
    NetworkModel net = files.readForPose();
    Constant input = NetValues.noise(Shape.of(1, 3, NET_HEIGHT, NET_WIDTH));
    for (NetPrecision precision : rows.precisions) {
      try (PoseEstimator estimator =
          PoseEstimator.create(job.accelerator, net, precision.value())) {
        Runnable whole = () -> estimator.estimate(job.frame, OPTIONS);
        section.ours("oclvision " + precision + ", pinned image to people", job.time(whole));
        section.facts().put("Our " + precision + " stages, ms", Units.list(job.stages(whole)));
        List<Person> found = estimator.estimate(job.frame, OPTIONS);
        if (model == null) {
          checkPlanted(section, "in " + precision + ", ", found);
        } else {
          section.facts().put("People in " + precision, Integer.toString(found.size()));
        }
      }
      section.ours(
          "oclvision " + precision + ", the net alone",
          timeNet(job, alone.read(), input, precision));
    }
    BiConsumer<String, OpenCvNet> rival =
        (label, openCv) ->
            section.rival(label + ", the net alone", job.time(() -> openCv.forward(input)));
    rows.onCpu(section, alone, openCv -> rival.accept(OpenCvDevice.cpuLabel(), openCv));
    rows.onOpenCl(
        section, job.accelerator.device(), alone, openCv -> rival.accept("OpenCV OpenCL", openCv));
    job.bench.report(section);
  }

  private static Timing timeNet(
      Job job, NetworkModel net, Constant values, NetPrecision precision) {
    try (Network network = Network.create(job.accelerator, net, precision.value());
        Blob input = NetValues.upload(job.accelerator, values);
        NetworkOutputs outputs = network.forward(input)) {
      return job.bench.stopwatch.time(
          job.accelerator, () -> network.forwardInto(input, outputs.asMap()));
    }
  }

  private void checkPlanted(Section section, String where, List<Person> found) {
    long whole =
        found.stream().filter(it -> it.keypoints().size() == LAYOUT.parts().size()).count();
    section.check(
        found.size() == people && whole == people,
        "%s%s people were planted, and %s came back, %s with every part"
            .formatted(where, people, found.size(), whole));
  }

  /** A photo is zoomed to fit into the top left corner. */
  private static PinnedImage pinnedFrame(Bench bench, Accelerator accelerator) {
    if (bench.image.isEmpty()) {
      return Bench.pinnedCopy(accelerator, StreetScene.draw(WIDTH, HEIGHT));
    }
    HostImage photo = ImageFiles.read8Bit(bench.image.get());
    double zoom = Math.min((double) WIDTH / photo.width(), (double) HEIGHT / photo.height());
    PinnedImage frame = accelerator.allocatePinned(WIDTH, HEIGHT, photo.format());
    try (Warper warper = Warper.create(accelerator)) {
      warper.apply(Warp.matrix(zoom, 0, 0, 0, zoom, 0), photo, frame);
    }
    return frame;
  }

  private static NetFiles plant(String network, PlantedMaps maps) {
    Path prototxt = OutputFiles.temporary(".prototxt");
    Path caffemodel = OutputFiles.temporary(".caffemodel");
    PlantedModel.write(network, maps, prototxt, caffemodel);
    return new NetFiles(caffemodel, prototxt);
  }
}
