package org.oclvision.cli.pose;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.oclvision.cli.support.Json;
import org.oclvision.pose.BodyPart;
import org.oclvision.pose.Person;
import org.oclvision.pose.PoseAnalysis;

/** The text of OpenPose's {@code _keypoints.json} files. */
final class OpenPoseJson {
  private static final double VERSION = 1.3;
  private static final MathContext DIGITS = new MathContext(6);
  private static final List<String> REGIONS = List.of("pose", "face", "hand_left", "hand_right");

  private OpenPoseJson() {}

  static String of(PoseAnalysis analysis, boolean withCandidates) {
    Map<String, Object> file = new LinkedHashMap<>();
    file.put("version", VERSION);
    file.put("people", analysis.people().stream().map(OpenPoseJson::entryOf).toList());
    if (withCandidates) {
      file.put("part_candidates", List.of(candidatesOf(analysis)));
    }
    return Json.line(file);
  }

  /** Six significant digits, and no point in a whole number. */
  static BigDecimal number(float value) {
    BigDecimal rounded = new BigDecimal(value).round(DIGITS).stripTrailingZeros();
    return rounded.setScale(Math.max(0, rounded.scale()));
  }

  private static Map<String, Object> entryOf(Person person) {
    Map<String, Object> entry = new LinkedHashMap<>();
    entry.put("person_id", List.of(-1));
    for (String dimensions : List.of("2d", "3d")) {
      REGIONS.forEach(region -> entry.put(region + "_keypoints_" + dimensions, List.of()));
    }
    float[] values = person.toArray();
    entry.put(
        "pose_keypoints_2d",
        IntStream.range(0, values.length).mapToObj(i -> number(values[i])).toList());
    return entry;
  }

  private static Map<Integer, List<BigDecimal>> candidatesOf(PoseAnalysis analysis) {
    Map<Integer, List<BigDecimal>> byPart = new LinkedHashMap<>();
    for (BodyPart part : analysis.layout().parts()) {
      byPart.put(
          byPart.size(),
          analysis.candidates().stream()
              .filter(point -> point.part() == part)
              .flatMap(point -> Stream.of(point.x(), point.y(), point.score()))
              .map(OpenPoseJson::number)
              .toList());
    }
    return byPart;
  }
}
