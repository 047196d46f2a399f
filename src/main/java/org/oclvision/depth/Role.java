package org.oclvision.depth;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Which camera of the pair something is about. */
enum Role {
  DEPTH("depth camera"),
  COLOR("colour camera");

  private static final Pattern WORD_BREAK = Pattern.compile("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])");

  private final String description;

  Role(String description) {
    this.description = description;
  }

  /** The cameras that a name such as "calib_ir" or "depthToColor" mentions, in order, once each. */
  static List<Role> mentionedIn(String name) {
    List<Role> roles = new ArrayList<>();
    for (String word : WORD_BREAK.split(name, -1)) {
      switch (word.toLowerCase(Locale.ROOT)) {
        case "depth", "ir", "infrared" -> roles.add(DEPTH);
        case "color", "colour", "rgb" -> roles.add(COLOR);
        default -> {}
      }
    }
    return roles.stream().distinct().toList();
  }

  @Override
  public String toString() {
    return description;
  }
}
