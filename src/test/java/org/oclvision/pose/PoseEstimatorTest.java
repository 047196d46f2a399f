package org.oclvision.pose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.oclvision.testing.Refusals.badFile;
import static org.oclvision.testing.Refusals.refused;
import static org.oclvision.testing.TestImages.noise;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.AcceleratorOptions;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.OutOfDeviceMemoryException;
import org.oclvision.PinnedImage;
import org.oclvision.PixelFormat;
import org.oclvision.ProgramBuildException;
import org.oclvision.ResourceUsage;
import org.oclvision.Schedule;
import org.oclvision.net.Blob;
import org.oclvision.net.Network;
import org.oclvision.net.NetworkModel;
import org.oclvision.net.seeded.NetText;
import org.oclvision.pose.planted.PlantedMaps;
import org.oclvision.pose.planted.PlantedModel;
import org.oclvision.pose.planted.Skeletons;
import org.oclvision.tensor.Precision;
import org.oclvision.testing.Concurrently;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

public class PoseEstimatorTest {
  private static final PoseOptions SMALL = PoseOptions.builder().netResolution(-1, 96).build();

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void findsPeopleInEveryKindOfMemory(Schedule schedule) {
    Accelerator accelerator = TestDevices.with(schedule);
    List<Person> planted = Skeletons.crowd(BodyLayout.COCO, 10, 656, 368, 1);
    NetworkModel model = Planted.model(new PlantedMaps(BodyLayout.COCO, 656, 368).plant(planted));
    HostImage frame = noise(1280, 720, PixelFormat.BGR8, 1);
    try (PoseEstimator estimator = PoseEstimator.create(accelerator, model);
        PinnedImage pinned = accelerator.allocatePinned(1280, 720, PixelFormat.BGR8);
        DeviceImage resident = accelerator.upload(frame)) {
      frame.copyTo(pinned);
      List<Person> people = estimator.estimate(frame);
      Planted.assertFound(people, planted, 719.0 / 367);
      assertThat(estimator.estimate(pinned)).isEqualTo(people);
      assertThat(estimator.estimate(resident)).isEqualTo(people);
      assertThat(estimator.estimateAsync(frame).join()).isEqualTo(people);
      assertThat(accelerator.time(() -> estimator.estimate(resident)).stages())
          .containsKeys("input", "peaks", "limbs", "assembly")
          .doesNotContainKey("heatmaps");
    }
  }

  @Test
  public void takesHeatmapsAndFieldsAsTwoOutputsAndTheLastOfSeveralStages() {
    NetText net = cellsNet(8);
    net.convolve("early_heatmaps", "cells", 19, 1);
    net.convolve("early_fields", "cells", 38, 1);
    net.convolve("fields", "cells", 38, 1);
    net.convolve("heatmaps", "cells", 19, 1);
    NetworkModel apart = Planted.seeded(net);
    net.join("joined", "heatmaps", "fields");
    HostImage image = noise(60, 40, PixelFormat.BGR8, 1);
    PoseOptions options = SMALL.toBuilder().scales(3, 0.25).maximizePositives(true).build();
    try (PoseEstimator two = PoseEstimator.create(TestDevices.best(), apart);
        PoseEstimator one = PoseEstimator.create(TestDevices.best(), Planted.seeded(net))) {
      assertThat(two.layout()).isEqualTo(BodyLayout.COCO);
      assertThat(two.estimate(image, options)).isNotEmpty().isEqualTo(one.estimate(image, options));
    }
  }

  @Test
  public void severalScalesEqualTheStepsTakenOneByOne() {
    Accelerator accelerator = TestDevices.best();
    NetworkModel model = Planted.seeded(PlantedModel.smallestNet(57));
    HostImage image = noise(120, 80, PixelFormat.BGR8, 1);
    PoseOptions options = SMALL.toBuilder().scales(3, 0.25).maximizePositives(true).build();
    Framing framing = Framing.of(120, 80, options);
    List<Blob> outputs = new ArrayList<>();
    try (PoseEstimator estimator = PoseEstimator.create(accelerator, model);
        PoseDecoder decoder = PoseDecoder.create(accelerator);
        Network network = Network.create(accelerator, model, Precision.FLOAT32)) {
      for (int scale = 0; scale < 3; scale++) {
        Framing.Input size = framing.inputs().get(scale);
        float[] planes = NetInputTest.prepare(accelerator, image, size, framing.zoom(scale));
        try (Blob input = Blob.upload(accelerator, planes, 1, 3, size.height(), size.width())) {
          outputs.add(network.forward(input).blob());
        }
      }
      PoseAnalysis whole = estimator.analyze(image, options);
      assertThat(whole.people()).isNotEmpty();
      assertThat(whole).isEqualTo(decoder.analyze(outputs, 120, 80, options));
    } finally {
      outputs.forEach(Blob::close);
    }
  }

  @Test
  public void anySequenceOfSizesAndThreadsGivesTheSameAnswers() {
    PoseOptions options = SMALL.toBuilder().maximizePositives(true).build();
    List<HostImage> images =
        List.of(
            noise(64, 48, PixelFormat.BGR8, 1),
            noise(48, 64, PixelFormat.BGR8, 2),
            noise(640, 218, PixelFormat.BGR8, 3),
            noise(1, 1, PixelFormat.BGR8, 4),
            noise(5000, 1, PixelFormat.BGR8, 5),
            noise(2, 3000, PixelFormat.BGR8, 6));
    try (PoseEstimator estimator = seeded(TestDevices.best())) {
      List<PoseAnalysis> first = images.stream().map(it -> estimator.analyze(it, options)).toList();
      assertThat(first.get(0).people()).isNotEmpty();
      Concurrently.run(
          4,
          thread -> {
            for (int i = thread; i < thread + 12; i++) {
              assertThat(estimator.analyze(images.get(i % 6), options)).isEqualTo(first.get(i % 6));
            }
          });
    }
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void memoryLevelsOffAndAnImpossibleResolutionDoesNoHarm(Schedule schedule) {
    Accelerator accelerator = TestDevices.with(schedule);
    List<HostImage> images =
        List.of(noise(64, 48, PixelFormat.BGR8, 1), noise(480, 640, PixelFormat.BGR8, 2));
    try (PoseEstimator estimator = seeded(accelerator)) {
      PoseAnalysis first = estimator.analyze(images.get(0), SMALL);
      for (int i = 1; i < 5; i++) {
        estimator.estimate(images.get(i % 2), SMALL);
      }
      ResourceUsage warm = accelerator.usage();
      for (int i = 1; i < 41; i++) {
        estimator.estimate(images.get(i % 2), SMALL);
      }
      assertThat(accelerator.usage().allocations()).isEqualTo(warm.allocations());
      for (int height : new int[] {16_384, 8192}) {
        PoseOptions impossible = PoseOptions.builder().netResolution(16_384, height).build();
        assertThatThrownBy(() -> estimator.estimate(images.get(0), impossible))
            .isInstanceOfAny(IllegalArgumentException.class, OutOfDeviceMemoryException.class);
      }
      assertThat(estimator.analyze(images.get(0), SMALL)).isEqualTo(first);
    }
  }

  @Test
  public void theShorterMpiNetworkHasALowerThreshold() {
    NetText net = cellsNet(8);
    net.convolve("concat_stage4", "cells", 44, 1);
    try (Network network =
        Network.create(TestDevices.best(), Planted.seeded(net), Precision.FLOAT32)) {
      MapOutputs outputs = MapOutputs.of(network);
      assertThat(Thresholds.of(outputs.layout(), outputs.fourStages(), SMALL).peak())
          .isEqualTo(0.3f);
      assertThat(Thresholds.of(outputs.layout(), false, SMALL).peak()).isEqualTo(0.6f);
    }
  }

  @Test
  public void refusesOtherModelsAndImages() {
    Accelerator accelerator = TestDevices.best();
    HostImage image = noise(64, 48, PixelFormat.BGR8, 1);
    refused(
        () -> PoseEstimator.create(accelerator, Planted.seeded(PlantedModel.smallestNet(22))),
        "not a body pose model",
        "[1, 22, 46, 82]");
    NetText fine = cellsNet(4);
    fine.convolve("maps", "cells", 57, 1);
    try (PoseEstimator estimator = PoseEstimator.create(accelerator, Planted.seeded(fine))) {
      refused(() -> estimator.estimate(image, SMALL), "an eighth", "128x96");
    }
    PoseEstimator estimator = seeded(accelerator);
    refused(() -> estimator.estimate(noise(8, 8, PixelFormat.GRAY16, 1)), "8-bit");
    estimator.close();
    estimator.close();
    assertThatIllegalStateException().isThrownBy(() -> estimator.estimate(image));
  }

  @Test
  public void aMissingModelComesWithAdvice() {
    badFile(
        () -> PoseModels.readCaffe(Path.of("no.prototxt"), Path.of("no.caffemodel")),
        "no.caffemodel",
        "Apache-2.0",
        "non-commercial",
        "docs/pose.md");
  }

  @Test
  public void aFailedBuildNamesTheDeviceAndCarriesTheLog() {
    AcceleratorOptions impossible = AcceleratorOptions.builder().tune("pose.LANES", 3).build();
    try (Accelerator accelerator = Accelerator.open(impossible);
        PoseEstimator estimator = seeded(accelerator)) {
      assertThatExceptionOfType(ProgramBuildException.class)
          .isThrownBy(() -> estimator.estimate(noise(64, 48, PixelFormat.BGR8, 1), SMALL))
          .withMessageContaining(accelerator.device().name())
          .satisfies(e -> assertThat(e.log()).contains("LANES must be"));
    }
  }

  private static PoseEstimator seeded(Accelerator accelerator) {
    return PoseEstimator.create(accelerator, Planted.seeded(PlantedModel.smallestNet(57)));
  }

  private static NetText cellsNet(int stride) {
    NetText net = new NetText();
    String image = net.input("image", List.of(1, 3, 16, 16));
    String settings = "pooling_param { pool: AVE kernel_size: %s stride: %<s }".formatted(stride);
    net.layer("cells", "Pooling", settings, List.of(image));
    return net;
  }
}
