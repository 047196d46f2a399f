package org.oclvision.depth;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.oclvision.Lens;

/** Reads what {@code rs-enumerate-devices -c} prints: every mode of every stream. */
final class RealSenseListing {
  private static final Pattern MARK = Pattern.compile("Intrinsic\\hof\\h\"");
  private static final Pattern SECTION_START = Pattern.compile("(?=Intrinsic of |Extrinsic from )");
  private static final Pattern STREAM = Pattern.compile("Intrinsic of \"(Depth|Color)\"");
  private static final Pattern DEPTH_TO_COLOR =
      Pattern.compile("Extrinsic from \"Depth\"\\s+To\\s+\"Color\"");

  private RealSenseListing() {}

  static boolean matches(String text) {
    return MARK.matcher(text).find();
  }

  static void read(String text, CalibrationFile file) {
    file.isFromRealSense = true;
    // A listing that was copied from a web page has no-break spaces.
    for (String section : SECTION_START.split(text.replaceAll("\\h", " "), -1)) {
      Matcher stream = STREAM.matcher(section);
      if (stream.lookingAt()) {
        file.add(Role.mentionedIn(stream.group(1)).get(0), cameraOf(section, file));
      } else if (DEPTH_TO_COLOR.matcher(section).lookingAt()) {
        // Unlike the SDK's own array, the listing runs row by row.
        file.add(
            Extrinsics.of(
                numbers(section, "Rotation Matrix", 9), numbers(section, "Translation Vector", 3)));
      }
    }
  }

  /** The SDK projects with all three Brown-Conrady models in OpenCV's direction. */
  static void requireSupportedModel(String model) {
    String name = model.toLowerCase(Locale.ROOT);
    if (!name.contains("brown") && !name.contains("none") && !name.matches("[0124]")) {
      throw new IllegalArgumentException(
          "only the Brown-Conrady distortion models are supported, not " + model);
    }
  }

  private static Camera cameraOf(String section, CalibrationFile file) {
    requireSupportedModel(after(section, "Distortion").lines().findFirst().orElse(""));
    Lens lens =
        Lens.of(
            number(section, "Fx"),
            number(section, "Fy"),
            number(section, "PPX"),
            number(section, "PPY"),
            numbers(section, "Coeffs", 5));
    FrameSize size = new FrameSize((int) number(section, "Width"), (int) number(section, "Height"));
    return new Camera(lens, size, file.path);
  }

  private static double number(String section, String label) {
    return numbers(section, label, 1)[0];
  }

  private static double[] numbers(String section, String label, int count) {
    String[] words = after(section, label).split("\\s+", count + 1);
    try {
      if (words.length >= count) {
        return Arrays.stream(words, 0, count).mapToDouble(Double::parseDouble).toArray();
      }
    } catch (NumberFormatException e) {
      throw problem(section, label + " needs " + count + " number(s): " + e.getMessage());
    }
    throw problem(section, label + " needs " + count + " number(s)");
  }

  private static String after(String section, String label) {
    int start = section.indexOf(label + ":");
    if (start < 0) {
      throw problem(section, "'" + label + "' is missing");
    }
    return section.substring(start + label.length() + 1).strip();
  }

  private static IllegalArgumentException problem(String section, String problem) {
    String heading = section.lines().findFirst().orElse("").strip().replaceAll("\\s+", " ");
    return new IllegalArgumentException(heading + ": " + problem);
  }
}
