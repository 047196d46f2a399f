package org.oclvision.pose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.HostImage;
import org.oclvision.OutOfDeviceMemoryException;
import org.oclvision.net.Blob;
import org.oclvision.net.Network;
import org.oclvision.net.NetworkModel;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.tensor.Precision;
import org.oclvision.testing.SharedData;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** The trained Lightweight OpenPose network on real photos, beside OpenPose's own results. */
public class PosePhotosTest {
  private static final String NET = "nets/pose/lightweight_openpose/";
  private static final List<Integer> COMPARED = List.of(192, 241, 257);

  @Test
  public void aSavedOutputGivesPeopleInOneCall() throws IOException {
    byte[] bytes = Files.readAllBytes(SharedData.path(NET + "net_output_192_1x57x46x62.f32"));
    float[] values = new float[bytes.length / Float.BYTES];
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(values);
    try (PoseDecoder decoder = PoseDecoder.create(TestDevices.best());
        Blob output = Blob.upload(TestDevices.best(), values, 1, 57, 46, 62)) {
      List<Person> people = decoder.decode(output, 640, 480);
      assertThat(people).hasSize(4);
      for (int[] neck : new int[][] {{324, 216}, {421, 306}, {4, 327}, {478, 268}}) {
        assertThat(nearest(people, new Keypoint(BodyPart.NECK, neck[0], neck[1], 1))).isLessThan(1);
      }
    }
    var saved = new ExactMaps.Output(values, 62, 46);
    ExactMapsTest.assertExact(TestDevices.best(), 640, 480, List.of(saved));
  }

  @Test
  public void findsWhatOpenPoseFinds() throws IOException {
    List<Integer> counts = new ArrayList<>();
    int confident = 0;
    int close = 0;
    try (PoseEstimator estimator = PoseEstimator.create(TestDevices.best(), model())) {
      for (int number : COMPARED) {
        List<Person> people = estimator.estimate(photo(number));
        counts.add(people.size());
        for (List<Keypoint> theirs : confidentPointsOfOpenPose(number)) {
          confident += theirs.size();
          close += people.stream().mapToInt(ours -> within10(ours, theirs)).max().orElse(0);
        }
      }
    }
    assertThat(counts).containsExactly(4, 4, 6);
    assertThat(confident).isEqualTo(167);
    assertThat(close).isGreaterThanOrEqualTo(138);
  }

  @Test(groups = "slow")
  public void halfPrecisionFindsTheSamePeople() {
    List<Double> shifts = new ArrayList<>();
    try (PoseEstimator single = PoseEstimator.create(TestDevices.best(), model());
        PoseEstimator half = PoseEstimator.create(TestDevices.best(), model(), Precision.FLOAT16)) {
      for (int number : COMPARED) {
        List<Person> expected = single.estimate(photo(number));
        List<Person> found = half.estimate(photo(number));
        assertThat(found).hasSameSizeAs(expected);
        for (Person person : expected) {
          Person same =
              found.stream()
                  .max(Comparator.comparingInt(it -> within10(it, person.keypoints())))
                  .orElseThrow();
          assertThat(within10(same, person.keypoints())).isEqualTo(person.keypoints().size());
          person.keypoints().forEach(point -> shifts.add(nearest(List.of(same), point)));
        }
      }
    }
    shifts.sort(null);
    assertThat(shifts.get(shifts.size() / 2)).isLessThan(0.5);
  }

  @Test(groups = "slow")
  public void oneEstimatorFollowsEachPhotosShape() {
    try (PoseEstimator estimator = PoseEstimator.create(TestDevices.best(), model())) {
      List<PoseAnalysis> results = new ArrayList<>();
      for (int number : new int[] {192, 241, 357, 192}) {
        results.add(estimator.analyze(photo(number), PoseOptions.defaults()));
      }
      assertThat(results)
          .map(it -> it.netWidth() + "x" + it.netHeight())
          .containsExactly("496x368", "272x368", "656x368", "496x368");
      assertThat(results.get(3)).isEqualTo(results.get(0));
    }
  }

  @Test(groups = "slow")
  public void severalScalesFindThePeopleToo() throws IOException {
    try (PoseEstimator estimator = PoseEstimator.create(TestDevices.best(), model())) {
      PoseOptions options = PoseOptions.builder().scales(3, 0.25).build();
      List<Person> people = estimator.estimate(photo(241), options);
      int close = 0;
      for (List<Keypoint> theirs : confidentPointsOfOpenPose(241)) {
        close += people.stream().mapToInt(ours -> within10(ours, theirs)).max().orElse(0);
      }
      assertThat(close).as("of 49").isGreaterThanOrEqualTo(40);
    }
  }

  /** At a low resolution, so that a CPU can make 600 calls. */
  @Test(groups = "slow")
  public void aLongRunLevelsOffAndSurvivesAnImpossibleResolution() {
    List<HostImage> photos =
        List.of(192, 241, 257, 328, 357, 536).stream().map(PosePhotosTest::photo).toList();
    PoseOptions options = PoseOptions.builder().netResolution(PoseOptions.AUTO, 48).build();
    try (Accelerator accelerator = Accelerator.open();
        PoseEstimator estimator = PoseEstimator.create(accelerator, model())) {
      PoseAnalysis first = estimator.analyze(photos.get(0), options);
      photos.forEach(photo -> estimator.estimate(photo, options));
      var warm = accelerator.usage();
      for (int round = 1; round < 100; round++) {
        photos.forEach(photo -> estimator.estimate(photo, options));
      }
      assertThat(accelerator.usage()).isEqualTo(warm);
      PoseOptions impossible = PoseOptions.builder().netResolution(8192, 6144).build();
      assertThatThrownBy(() -> estimator.estimate(photos.get(0), impossible))
          .isInstanceOfAny(IllegalArgumentException.class, OutOfDeviceMemoryException.class);
      assertThat(estimator.analyze(photos.get(0), options)).isEqualTo(first);
    }
  }

  @Test(groups = "slow")
  public void recognisesOpenPosesOwnNetworks() {
    record Known(String file, BodyLayout layout, boolean fourStages) {}
    for (Known known :
        List.of(
            new Known("body_25/pose_deploy", BodyLayout.BODY_25, false),
            new Known("coco/pose_deploy_linevec", BodyLayout.COCO, false),
            new Known("mpi/pose_deploy_linevec", BodyLayout.MPI, false),
            new Known("mpi/pose_deploy_linevec_faster_4_stages", BodyLayout.MPI, true))) {
      Path prototxt = SharedData.path("nets/openpose/models/pose/" + known.file + ".prototxt");
      try (var network =
          Network.create(TestDevices.best(), Planted.seeded(prototxt), Precision.FLOAT32)) {
        assertThat(MapOutputs.of(network))
            .isEqualTo(new MapOutputs(known.layout, List.of("net_output"), known.fourStages));
      }
    }
  }

  private static NetworkModel model() {
    return PoseModels.readCaffe(
        SharedData.path(NET + "pose_deploy.prototxt"), SharedData.path(NET + "pose.caffemodel"));
  }

  private static HostImage photo(int number) {
    return ImageFiles.read8Bit(SharedData.path("nets/photos/" + nameOf(number) + ".jpg"));
  }

  private static String nameOf(int number) {
    return "COCO_val2014_000000000" + number;
  }

  /** For each person, the parts that COCO has too and that score above 0.5. */
  private static List<List<Keypoint>> confidentPointsOfOpenPose(int number) throws IOException {
    Path file = SharedData.path("nets/openpose/json/body25/" + nameOf(number) + "_keypoints.json");
    List<List<Keypoint>> people = new ArrayList<>();
    for (JsonElement person :
        JsonParser.parseString(Files.readString(file)).getAsJsonObject().getAsJsonArray("people")) {
      float[] values =
          new Gson().fromJson(person.getAsJsonObject().get("pose_keypoints_2d"), float[].class);
      List<Keypoint> points = new ArrayList<>();
      for (int at = 0; at < values.length; at += 3) {
        BodyPart part = BodyLayout.BODY_25.parts().get(at / 3);
        if (values[at + 2] > 0.5 && BodyLayout.COCO.parts().contains(part)) {
          points.add(new Keypoint(part, values[at], values[at + 1], values[at + 2]));
        }
      }
      people.add(points);
    }
    return people;
  }

  private static int within10(Person person, List<Keypoint> points) {
    return (int) points.stream().filter(point -> nearest(List.of(person), point) <= 10).count();
  }

  private static double nearest(List<Person> people, Keypoint point) {
    return people.stream()
        .flatMap(person -> person.keypoint(point.part()).stream())
        .mapToDouble(it -> Math.hypot(it.x() - point.x(), it.y() - point.y()))
        .min()
        .orElse(Double.POSITIVE_INFINITY);
  }
}
