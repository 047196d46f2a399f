package org.oclvision.cli.pose;

import static org.oclvision.cli.pose.OpenPoseJson.number;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.oclvision.cli.frames.Frame;
import org.oclvision.cli.support.Inputs;
import org.oclvision.cli.support.Json;
import org.oclvision.pose.BodyPart;
import org.oclvision.pose.Person;

/** Collects people in the results format of COCO's keypoint evaluation. */
final class CocoResults {
  private static final int PERSON_CATEGORY = 1;
  private static final Pattern LAST_NUMBER = Pattern.compile("(?<!\\d)0*(\\d{1,18})\\D*$");
  private static final List<BodyPart> PARTS =
      Stream.concat(
              Stream.of("NOSE"),
              Stream.of("EYE", "EAR", "SHOULDER", "ELBOW", "WRIST", "HIP", "KNEE", "ANKLE")
                  .flatMap(part -> Stream.of("LEFT_" + part, "RIGHT_" + part)))
          .map(BodyPart::valueOf)
          .toList();

  /** Empty unless every input is an image with a number of its own in its name, as COCO's are. */
  private final Map<Path, Long> numbers = new HashMap<>();

  private final StringJoiner entries =
      new StringJoiner(",\n", "[\n", "\n]\n").setEmptyValue("[]\n");
  private long framesSeen;

  CocoResults(List<Path> inputs) {
    for (Path input : inputs) {
      Matcher number = LAST_NUMBER.matcher(Inputs.stem(input));
      if (!Inputs.isVideo(input) && number.find()) {
        numbers.put(input, Long.valueOf(number.group(1)));
      }
    }
    if (Set.copyOf(numbers.values()).size() < inputs.size()) {
      numbers.clear();
    }
  }

  /** If not, images and frames are numbered as they come. */
  boolean takesIdsFromNames() {
    return !numbers.isEmpty();
  }

  void add(Frame frame, List<Person> people) {
    long id = numbers.getOrDefault(frame.file(), framesSeen++);
    for (Person person : people) {
      Map<String, Object> entry = new LinkedHashMap<>();
      entry.put("image_id", id);
      entry.put("category_id", PERSON_CATEGORY);
      entry.put("keypoints", keypointsOf(person));
      entry.put("score", number(person.score()));
      if (!takesIdsFromNames()) {
        entry.put("file_name", frame.file().toString());
        entry.put("frame", frame.index());
      }
      entries.add(Json.line(entry));
    }
  }

  @Override
  public String toString() {
    return entries.toString();
  }

  private static List<Number> keypointsOf(Person person) {
    List<Number> values = new ArrayList<>();
    for (BodyPart part : PARTS) {
      values.addAll(
          person
              .keypoint(part)
              .map(point -> List.<Number>of(number(point.x()), number(point.y()), 1))
              .orElse(List.of(0, 0, 0)));
    }
    return values;
  }
}
