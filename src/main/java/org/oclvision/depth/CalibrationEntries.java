package org.oclvision.depth;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.oclvision.Lens;
import org.oclvision.internal.storage.StorageNode;

/**
 * Finds a calibration's parts in YAML, XML or JSON by the keys that iai_kinect2, ROS, OpenCV's
 * samples and librealsense use. Enclosing keys, frame names and the file's name tell which camera
 * an entry is about.
 */
final class CalibrationEntries {
  private static final int MAX_NESTING = 2;

  /** The key of a camera matrix, and the keys under which its distortion may be. */
  private record LensKeys(String matrix, List<String> distortion) {}

  private static final List<LensKeys> LENS_KEYS =
      List.of(
          new LensKeys("cameraMatrix", List.of("distortionCoefficients", "distCoeffs")),
          new LensKeys("camera_matrix", List.of("distortion_coefficients", "dist_coeffs")),
          new LensKeys("K", List.of("D", "dist")),
          new LensKeys("k", List.of("d")),
          new LensKeys("M", List.of("D")));

  private static final List<String> SIZE_KEYS = List.of("img_size", "image_size", "imageSize");

  private final CalibrationFile file;

  CalibrationEntries(CalibrationFile file) {
    this.file = file;
  }

  void read(StorageNode root) {
    read(root, List.of(String.valueOf(file.path.getFileName())), 0);
    // iai_kinect2 keeps the shift in millimetres.
    root.find("depthShift")
        .ifPresent(shift -> file.depthShift = Calibration.requireDepthShift(shift.number() / 1000));
  }

  /** {@code outerNames} starts with the most telling one. */
  private void read(StorageNode node, List<String> outerNames, int nesting) {
    List<String> names = new ArrayList<>();
    node.find("camera_name").ifPresent(name -> names.add(name.name()));
    frameOf(node).ifPresent(names::add);
    names.addAll(outerNames);

    boolean isCamera = readCamera(node, names);
    readStereoPair(node);
    ExtrinsicsEntries.read(node, names, isCamera, file);
    node.find("depth_scale").ifPresent(this::readDepthUnit);
    if (nesting < MAX_NESTING && !node.has("child_frame_id")) {
      for (String key : node.keys()) {
        if (node.get(key).isMap()) {
          List<String> inner = new ArrayList<>(List.of(key));
          inner.addAll(names);
          read(node.get(key), inner, nesting + 1);
        }
      }
    }
  }

  static Optional<String> frameOf(StorageNode message) {
    return message
        .find("header")
        .filter(StorageNode::isMap)
        .flatMap(header -> header.find("frame_id"))
        .map(StorageNode::name);
  }

  /** A list of numbers, a list of such lists, or a matrix. */
  static double[] flattened(StorageNode node) {
    return node.isMap()
        ? node.matrix().values()
        : node.items().stream().flatMapToDouble(item -> Arrays.stream(item.numbers())).toArray();
  }

  private boolean readCamera(StorageNode node, List<String> names) {
    Optional<Lens> lens =
        node.has("ppx") || node.has("ppy") ? realSenseLens(node) : lensOf(node, "");
    if (lens.isEmpty()) {
      return false;
    }
    file.isFromKinect2 |= node.has("cameraMatrix") && node.has("distortionCoefficients");
    Camera camera = new Camera(lens.get(), sizeOf(node), file.path);
    Optional<List<Role>> roles =
        names.stream().map(Role::mentionedIn).filter(found -> found.size() == 1).findFirst();
    if (roles.isPresent()) {
      file.add(roles.get().get(0), camera);
    } else if (file.unnamedCamera == null) {
      file.unnamedCamera = camera;
    } else {
      throw node.error("this is a second camera whose key says neither depth nor color");
    }
    return true;
  }

  /** stereoCalibrate's R and T lead from its first camera to its second. */
  private void readStereoPair(StorageNode node) {
    lensOf(node, "1").ifPresent(lens -> file.add(Role.DEPTH, new Camera(lens, null, file.path)));
    lensOf(node, "2").ifPresent(lens -> file.add(Role.COLOR, new Camera(lens, null, file.path)));
  }

  private static Optional<Lens> lensOf(StorageNode node, String suffix) {
    for (LensKeys keys : LENS_KEYS) {
      if (node.has(keys.matrix() + suffix)) {
        node.find("distortion_model").ifPresent(CalibrationEntries::requireOpenCvModel);
        StorageNode distortion = node.get(firstPresent(node, keys.distortion(), suffix));
        return Optional.of(lensOf(node.get(keys.matrix() + suffix), flattened(distortion)));
      }
    }
    for (LensKeys keys : LENS_KEYS) {
      String distortion = firstPresent(node, keys.distortion(), suffix);
      // A key of one letter could mean anything.
      if (distortion.startsWith("dist") && node.has(distortion)) {
        throw node.error("'" + keys.matrix() + suffix + "' is missing");
      }
    }
    return Optional.empty();
  }

  /** Or else the first, which is the one to report as missing. */
  private static String firstPresent(StorageNode node, List<String> keys, String suffix) {
    return keys.stream()
        .map(key -> key + suffix)
        .filter(node::has)
        .findFirst()
        .orElse(keys.get(0) + suffix);
  }

  private static Lens lensOf(StorageNode matrix, double[] distortion) {
    double[] k = flattened(matrix);
    if (k.length != 9 || k[1] != 0 || k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1) {
      throw matrix.error("a camera matrix is fx, 0, cx, 0, fy, cy, 0, 0, 1, row by row");
    }
    // OpenCV pads the rational model with the terms of two models that it did not use.
    boolean padded =
        (distortion.length == 12 || distortion.length == 14)
            && Arrays.stream(distortion).skip(8).allMatch(term -> term == 0);
    return Lens.of(k[0], k[4], k[2], k[5], padded ? Arrays.copyOf(distortion, 8) : distortion);
  }

  private static void requireOpenCvModel(StorageNode model) {
    if (!List.of("plumb_bob", "rational_polynomial", "").contains(model.text())) {
      throw model.error(
          "only plumb_bob and rational_polynomial are supported, not " + model.text());
    }
  }

  private Optional<Lens> realSenseLens(StorageNode node) {
    file.isFromRealSense = true;
    node.find("model").ifPresent(model -> RealSenseListing.requireSupportedModel(model.text()));
    return Optional.of(
        Lens.of(
            node.get("fx").number(),
            node.get("fy").number(),
            node.get("ppx").number(),
            node.get("ppy").number(),
            node.get("coeffs").numbers(5)));
  }

  private static @Nullable FrameSize sizeOf(StorageNode node) {
    for (String prefix : List.of("image_", "")) {
      if (node.has(prefix + "width") || node.has(prefix + "height")) {
        return new FrameSize(
            node.get(prefix + "width").integer(), node.get(prefix + "height").integer());
      }
    }
    return SIZE_KEYS.stream()
        .filter(node::has)
        .map(key -> node.get(key).numbers(2))
        .map(size -> new FrameSize((int) size[0], (int) size[1]))
        .findFirst()
        .orElse(null);
  }

  /** librealsense gives metres per step, and Open3D steps per metre. */
  private void readDepthUnit(StorageNode scale) {
    double value = scale.number();
    file.depthUnit = Calibration.requireDepthUnit(value > 1 ? 1 / value : value);
  }
}
