package org.oclvision.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.BodyPart;
import org.oclvision.pose.Keypoint;
import org.oclvision.pose.Person;
import org.oclvision.pose.planted.PlantedMaps;
import org.oclvision.pose.planted.PlantedModel;
import org.oclvision.pose.planted.Skeletons;
import org.oclvision.testing.SharedData;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.Test;

/** The model lies where OpenPose keeps COCO's, and always sees one person, without a left wrist. */
public class PoseTest extends FolderTest {
  private static final int WIDTH = 319;
  private static final int HEIGHT = 383;

  private Path prototxt;
  private Path weights;
  private Path photo;
  private Person planted;

  @BeforeMethod(alwaysRun = true)
  public void writeModelAndPhoto() throws IOException {
    Path coco = Files.createDirectories(folder.resolve("models/pose/coco"));
    prototxt = coco.resolve("pose_deploy_linevec.prototxt");
    weights = coco.resolve("pose_iter_440000.caffemodel");
    Person whole = Skeletons.standing(BodyLayout.COCO, 70, 16, 160, new SplittableRandom(1));
    List<Keypoint> seen =
        whole.keypoints().stream().filter(it -> it.part() != BodyPart.LEFT_WRIST).toList();
    planted = new Person(BodyLayout.COCO, seen, 1);
    PlantedMaps maps = new PlantedMaps(BodyLayout.COCO, 160, 192).plant(List.of(planted));
    PlantedModel.write(PlantedModel.smallestNet(57), maps, prototxt, weights);
    photo = Files.createDirectory(folder.resolve("in")).resolve("COCO_val2014_000000000042.png");
    ImageFiles.write(photo, HostImage.allocate(WIDTH, HEIGHT, PixelFormat.BGR8));
  }

  @Test
  void printsNamedKeypoints() {
    JsonObject line = pose(photo).expect(0).jsonLines().get(0);
    assertThat(line.keySet()).containsExactly("file", "frame", "people");
    JsonObject keypoints = only(line.getAsJsonArray("people")).getAsJsonObject("keypoints");
    assertThat(keypoints.keySet()).hasSize(17).startsWith("nose").doesNotContain("left_wrist");
    assertAt(floats(keypoints.get("right_knee")), 0, BodyPart.RIGHT_KNEE, 2);
  }

  @Test
  void keepsACamerasEarlierFiles() throws IOException {
    Path out = Files.createDirectory(folder.resolve("out"));
    Path earlier = Files.writeString(out.resolve("camera_000000000000_keypoints.json"), "earlier");
    String camera = "color=s=" + WIDTH + "x" + HEIGHT + ":d=0.04,format=rgb24";
    Run run = pose("--camera-driver=lavfi", "--camera", camera, "--write_json", out);
    if (run.err().contains("library did not load")) {
      throw SharedData.missing("FFmpeg's device library does not load; see docs/command-line.md");
    }
    assertThat(run.expect(0).err()).contains("start with camera-2");
    assertThat(earlier).hasContent("earlier");
    assertThat(out.resolve("camera-2_000000000000_keypoints.json")).content().contains("people");
  }

  @Test
  void takesOpenPosesCommandLineAndWritesItsFiles() throws IOException {
    Run.of(
            "pose",
            "--image_dir",
            photo.getParent(),
            "--model_folder",
            folder.resolve("models"),
            "--model_pose",
            "COCO",
            "--net_resolution",
            "-1x192",
            "--number_people_max",
            "1",
            "--scale_number",
            "1",
            "--display",
            "0",
            "--render_pose",
            "0",
            "--part_candidates",
            "--write_json",
            folder.resolve("out"),
            "--write_images",
            folder.resolve("out"))
        .expect(0);
    assertThat(folder.resolve("out").toFile().list())
        .containsOnly(
            "COCO_val2014_000000000042_keypoints.json", "COCO_val2014_000000000042_rendered.png");
    String text = Files.readString(folder.resolve("out/COCO_val2014_000000000042_keypoints.json"));
    assertThat(text)
        .startsWith("{\"version\":1.3,\"people\":[{\"person_id\":[-1],\"pose_keypoints_2d\":[")
        .contains(",0,0,0,")
        .doesNotContainPattern("[1-9](\\.?\\d){6}")
        .contains(
            "],\"face_keypoints_2d\":[],\"hand_left_keypoints_2d\":[],\"hand_right_keypoints_2d\":[],"
                + "\"pose_keypoints_3d\":[],\"face_keypoints_3d\":[],\"hand_left_keypoints_3d\":[],"
                + "\"hand_right_keypoints_3d\":[]}],\"part_candidates\":[{\"0\":[");
    JsonObject file = JsonParser.parseString(text).getAsJsonObject();
    float[] points = floats(only(file.getAsJsonArray("people")).get("pose_keypoints_2d"));
    assertThat(points).hasSize(54);
    assertAt(points, 13, BodyPart.LEFT_ANKLE, 2);
    JsonObject candidates = only(file.getAsJsonArray("part_candidates"));
    assertThat(candidates.size()).isEqualTo(18);
    assertThat(floats(candidates.get("7"))).isEmpty();
    assertThat(floats(candidates.get("1"))).containsExactly(points[3], points[4], points[5]);
  }

  @Test
  void writesTheSameKeysAsOpenPose() throws IOException {
    Path real =
        SharedData.path("nets/openpose/json/body25/COCO_val2014_000000000192_keypoints.json");
    pose(photo, "--write-json", folder.path()).expect(0);
    JsonObject theirs = read(real).getAsJsonObject();
    JsonObject ours =
        read(folder.resolve("COCO_val2014_000000000042_keypoints.json")).getAsJsonObject();
    assertThat(ours.keySet()).containsExactlyElementsOf(theirs.keySet());
    assertThat(only(ours.getAsJsonArray("people")).keySet())
        .containsExactlyElementsOf(
            theirs.getAsJsonArray("people").get(0).getAsJsonObject().keySet());
  }

  @Test
  void scalesKeypointsButNotMissingOnes() throws IOException {
    float[] pixels = scaled(0);
    assertThat(scaled(2)).isEqualTo(pixels);
    assertAt(scaled(1), 1, BodyPart.NECK, 1);
    assertThat(scaled(3)[3]).isCloseTo(pixels[3] / (WIDTH - 1), within(1e-5f));
    float[] centred = scaled(4);
    assertThat(centred[4]).isCloseTo(2 * pixels[4] / (HEIGHT - 1) - 1, within(1e-5f));
    assertThat(List.of(centred[21], centred[22], centred[23])).containsOnly(0f);
  }

  @Test
  void writesCocoResultsInItsOrderOfParts() throws IOException {
    Path results = folder.resolve("coco.json");
    pose(photo, "--write_coco_json", results, "--keypoint_scale", 3).expect(0);
    JsonObject entry = only(read(results).getAsJsonArray());
    assertThat(entry.keySet()).containsExactly("image_id", "category_id", "keypoints", "score");
    assertThat(entry.get("image_id").getAsInt()).isEqualTo(42);
    float[] points = floats(entry.get("keypoints"));
    assertThat(points).hasSize(51);
    assertAt(points, 5, BodyPart.LEFT_SHOULDER, 2);
    assertAt(points, 16, BodyPart.RIGHT_ANKLE, 2);
    assertThat(List.of(points[3 * 9 + 2], points[3 * 10 + 2])).containsExactly(0f, 1f);

    Path twin = Files.copy(photo, photo.resolveSibling("other42.png"));
    assertThat(pose(photo, twin, "--write_coco_json", results).expect(0).err())
        .contains("counts from 0");
    assertThat(read(results).getAsJsonArray())
        .map(it -> it.getAsJsonObject().get("image_id").getAsInt())
        .containsExactly(0, 1);
  }

  @Test
  void drawsSkeletonsAndMapsWhereThePersonIs() {
    HostImage skeleton = picture("skeletons");
    assertThat(brightnessAt(skeleton, BodyPart.LEFT_KNEE)).isGreaterThan(100);
    assertThat(skeleton.region(260, 0, 50, HEIGHT).toByteArray()).containsOnly(0);
    HostImage knee = picture("left_knee");
    assertThat(redAt(knee, BodyPart.LEFT_KNEE)).isGreaterThan(150);
    assertThat(redAt(knee, BodyPart.NOSE)).isZero();
    assertThat(picture("16").toByteArray()).isEqualTo(knee.toByteArray());
    assertThat(redAt(picture("parts"), BodyPart.NOSE)).isGreaterThan(150);
    assertThat(brightnessAt(picture("fields"), BodyPart.LEFT_KNEE)).isGreaterThan(100);
    assertThat(brightnessAt(picture("neck-nose"), BodyPart.LEFT_KNEE)).isZero();
    assertThat(picture("background").sample(300, 5, 2)).isGreaterThan(150);
  }

  @Test
  void numbersAVideosFramesAndTakesARange() throws IOException {
    Path clip = folder.resolve("clip.mkv");
    try (InputStream in = PoseTest.class.getResourceAsStream("slow.mkv")) {
      Files.copy(in, clip);
    }
    pose(
            "--video",
            clip,
            "--frame_first",
            1,
            "--frame_last",
            2,
            "--write_json",
            folder.resolve("out"))
        .expect(0);
    assertThat(folder.resolve("out").toFile().list())
        .containsOnly("clip_000000000001_keypoints.json", "clip_000000000002_keypoints.json");
    assertThat(pose(photo, photo, photo, clip, "--frame_step", 2).expect(0).jsonLines())
        .map(line -> line.get("frame").getAsInt())
        .containsExactly(0, 0, 0, 2);

    Path drawn = folder.resolve("drawn.mp4");
    pose(clip, "--write_video", drawn, "--frame_first", 1, "--camera", -1).expect(0);
    assertThat(TestVideos.read(drawn))
        .map(TestVideos.Shot::millis)
        .containsExactly(0L, 1000L, 2000L);
  }

  @Test
  void losesNothingToBadInputsOrClashingNames() throws IOException {
    Path jpeg = photo.resolveSibling("COCO_val2014_000000000042.jpg");
    ImageFiles.write(jpeg, ImageFiles.read(photo));
    Files.writeString(photo.resolveSibling("broken.jpg"), "not a picture");
    Run run = pose(photo.getParent(), "--write_json", folder.resolve("out")).expect(1);
    assertThat(run.err()).contains("broken.jpg", "is taken");
    assertThat(folder.resolve("out").toFile().list()).hasSize(2);
    assertThat(pose(photo, "--write_coco_json", weights).expect(2).err()).contains("is an input");
  }

  @Test
  void takesSwitchesAsOpenPoseDoes() throws IOException {
    Path out = folder.resolve("out");
    Path file = out.resolve("COCO_val2014_000000000042_keypoints.json");
    pose(photo, "--write_json", out, "--part_candidates=1", "--hand=False", "--3d=0").expect(0);
    assertThat(Files.readString(file)).contains("part_candidates");
    pose(photo, "--write_json", out, "--part_candidates=No", "--disable_blending=0").expect(0);
    assertThat(Files.readString(file)).doesNotContain("part_candidates");
    assertThat(pose(photo, "--maximize_positives=2").expect(2).err()).contains("neither true");
  }

  @Test
  void anEmptyNameLeavesAFlagUnset() {
    Run run =
        pose(photo, "--write_json=", "--write_images", "", "--image_dir=", "--write_video", "");
    assertThat(run.expect(0).jsonLines()).hasSize(1);
    assertThat(Path.of("").toAbsolutePath()).isDirectoryNotContaining("glob:**/COCO_val2014_*");
    pose(photo, "--video=", "--write_coco_json=", "--prototxt_path=", "--caffemodel_path=")
        .expect(0);
  }

  @Test
  void aRangePastTheEndIsAnError() {
    assertThat(pose(photo, "--frame_first", 1).expect(1).err()).contains("--frame_first");
  }

  @Test
  void cocoResultsMayGoBesideTheDrawings() {
    Path out = folder.resolve("out");
    pose(photo, "--draw", out, "--write_coco_json", out.resolve("coco.json")).expect(0);
    assertThat(out.toFile().list()).containsOnly("coco.json", photo.getFileName().toString());
  }

  @Test
  void refusesWhatItLacksByName() {
    assertThat(pose(photo, "--hand").expect(2).err()).contains("OpenPose's --hand is not");
    assertThat(pose("--face", photo).expect(2).err()).contains("OpenPose's --face is not");
    assertThat(pose(photo, "--display", 2).expect(2).err()).contains("--display");
    assertThat(pose(photo, "--num_gpu_start=1").expect(2).err()).contains("--device");
    assertThat(pose(photo, "--net_resolution", "100x100").expect(2).err()).contains("of 16");
    assertThat(pose(photo, "--keypoint_scale", 5).expect(2).err()).contains("0 to 4");
    assertThat(pose(photo, "--part_to_show", "tail").expect(2).err()).contains("left_wrist");
    assertThat(pose(photo, "--model_pose", "BODY_25").expect(2).err()).contains("layout is COCO");
    assertThat(pose().expect(2).err()).contains("name an INPUT");
    assertThat(Run.of("pose", photo, "--model", weights).expect(2).err()).contains(".prototxt");
  }

  @Test
  void aMissingModelComesWithAdvice() {
    for (Run run : List.of(Run.of("pose", photo), Run.of("pose", photo, "--model", "none.onnx"))) {
      assertThat(run.expect(1).err())
          .contains("no such file", "Apache-2.0", "non-commercial")
          .hasLineCount(1);
    }
  }

  @Test(groups = "slow")
  void benchNeedsNoFiles() {
    String report =
        Run.of("bench", "pose", "--repeat=1", "--seconds=0", "--net-precisions=fp32")
            .expect(0)
            .out();
    assertThat(report)
        .containsSubsequence("everything but the net", "peaks", "10 came back", "LIGHTWEIGHT")
        .contains("pinned image to people", "OpenCV CPU", "in fp32, 10 people");
  }

  private Run pose(Object... arguments) {
    return Run.of(
        "pose", "--model", weights, "--prototxt", prototxt, "--net-resolution=160x192", arguments);
  }

  private float[] scaled(int scale) throws IOException {
    pose(photo, "--keypoint_scale", scale, "--write_json", folder.resolve("out")).expect(0);
    JsonElement file = read(folder.resolve("out/COCO_val2014_000000000042_keypoints.json"));
    return floats(only(file.getAsJsonObject().getAsJsonArray("people")).get("pose_keypoints_2d"));
  }

  private HostImage picture(String shown) {
    pose(photo, "--draw", folder.resolve("out"), "--part-to-show", shown).expect(0);
    return ImageFiles.read(folder.resolve("out").resolve(photo.getFileName()));
  }

  private void assertAt(float[] points, int index, BodyPart part, int pixelSize) {
    Keypoint expected = planted.keypoint(part).orElseThrow();
    assertThat(points[3 * index] / pixelSize).isCloseTo(expected.x(), within(2f));
    assertThat(points[3 * index + 1] / pixelSize).isCloseTo(expected.y(), within(2f));
  }

  private float redAt(HostImage picture, BodyPart part) {
    return sampleAt(picture, part, 2);
  }

  private float brightnessAt(HostImage picture, BodyPart part) {
    return sampleAt(picture, part, 0) + sampleAt(picture, part, 1) + sampleAt(picture, part, 2);
  }

  private float sampleAt(HostImage picture, BodyPart part, int channel) {
    Keypoint point = planted.keypoint(part).orElseThrow();
    return picture.sample(Math.round(2 * point.x()), Math.round(2 * point.y()), channel);
  }

  private static JsonElement read(Path file) throws IOException {
    return JsonParser.parseString(Files.readString(file));
  }

  private static JsonObject only(JsonArray array) {
    assertThat(array).hasSize(1);
    return array.get(0).getAsJsonObject();
  }

  private static float[] floats(JsonElement array) {
    return new Gson().fromJson(array, float[].class);
  }
}
