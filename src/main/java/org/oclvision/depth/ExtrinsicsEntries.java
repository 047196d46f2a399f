package org.oclvision.depth;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.oclvision.internal.storage.StorageNode;

/** Reads the motion between the cameras from one map of a YAML, XML or JSON file. */
final class ExtrinsicsEntries {
  private record Keys(String rotation, String translation) {}

  private static final Keys PLAIN = new Keys("rotation", "translation");
  private static final Keys KINECT_1 = new Keys("depth_rgb_rotation", "depth_rgb_translation");
  private static final List<Keys> KEYS = List.of(PLAIN, KINECT_1, new Keys("R", "T"));

  private static final List<Role> FORWARDS = List.of(Role.DEPTH, Role.COLOR);
  private static final List<Role> BACKWARDS = List.of(Role.COLOR, Role.DEPTH);

  private static final Pattern DIRECTED =
      Pattern.compile(
          "(?i)(colou?r|rgb|depth|ir|infrared)[\\W_]*(2|to)[\\W_]*(colou?r|rgb|depth|ir|infrared)");

  private ExtrinsicsEntries() {}

  /**
   * Adds the map's extrinsics to the file, if it has any.
   *
   * @param names of the map, the most telling first; "color_to_depth" reverses the motion
   * @param isCamera then a rotation alone is its rectification
   */
  static void read(StorageNode node, List<String> names, boolean isCamera, CalibrationFile file) {
    if (node.has("child_frame_id")) {
      file.add(rosTransform(node));
      return;
    }
    for (Keys keys : KEYS) {
      if (node.has(keys.translation()) || (node.has(keys.rotation()) && !isCamera)) {
        double[] rotation = rotationOf(node.get(keys.rotation()), keys, names, file);
        Extrinsics motion =
            Extrinsics.of(rotation, CalibrationEntries.flattened(node.get(keys.translation())));
        file.add(!keys.equals(KINECT_1) && isBackwards(names) ? motion.inverse() : motion);
        return;
      }
    }
  }

  private static double[] rotationOf(
      StorageNode node, Keys keys, List<String> names, CalibrationFile file) {
    if (node.has("w")) {
      throw node.error(
          "a quaternion needs the header.frame_id and child_frame_id of a ROS transform,"
              + " which tell its direction");
    }
    double[] numbers = CalibrationEntries.flattened(node);
    if (!keys.equals(PLAIN) || node.isMap() || node.items().size() != 9 || numbers.length != 9) {
      return numbers;
    }
    // A bare list of nine under this key is rs2_extrinsics, which runs column by column.
    double[] byRows = Extrinsics.transposed(numbers);
    file.isFromRealSense |= names.contains("depth_to_color_extrinsics");
    file.assumesRealSense = !Arrays.equals(byRows, numbers);
    return byRows;
  }

  private static boolean isBackwards(List<String> names) {
    return names.stream()
        .filter(name -> DIRECTED.matcher(name).find())
        .map(Role::mentionedIn)
        .filter(roles -> roles.size() == 2)
        .findFirst()
        .orElse(FORWARDS)
        .equals(BACKWARDS);
  }

  /** A geometry_msgs/TransformStamped, which carries points from the child's frame to the other. */
  private static Extrinsics rosTransform(StorageNode message) {
    String child = message.get("child_frame_id").text();
    String parent = message.get("header").get("frame_id").text();
    List<Role> direction = Role.mentionedIn(child + " " + parent);
    if (direction.size() != 2 || !child.contains("optical") || !parent.contains("optical")) {
      throw message.error(
          "the transform must join the depth and the colour camera's optical frames, not %s and %s"
              .formatted(child, parent));
    }
    StorageNode transform = message.get("transform");
    double[] q = components(transform.get("rotation"), "x", "y", "z", "w");
    double x = q[0];
    double y = q[1];
    double z = q[2];
    double w = q[3];
    double[] rotation = {
      w * w + x * x - y * y - z * z,
      2 * (x * y - z * w),
      2 * (x * z + y * w),
      2 * (x * y + z * w),
      w * w - x * x + y * y - z * z,
      2 * (y * z - x * w),
      2 * (x * z - y * w),
      2 * (y * z + x * w),
      w * w - x * x - y * y + z * z
    };
    Extrinsics motion =
        Extrinsics.of(rotation, components(transform.get("translation"), "x", "y", "z"));
    return direction.equals(FORWARDS) ? motion : motion.inverse();
  }

  private static double[] components(StorageNode vector, String... keys) {
    return Arrays.stream(keys).mapToDouble(key -> vector.get(key).number()).toArray();
  }
}
