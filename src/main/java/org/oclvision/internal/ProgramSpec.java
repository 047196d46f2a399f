package org.oclvision.internal;

import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.oclvision.Schedule;

/**
 * One of our kernel files and what it is specialised on. SCHEDULE_CPU and SCHEDULE_NVIDIA are
 * always defined, as 0 or 1.
 */
public final class ProgramSpec {
  private final String file;
  private final Map<String, String> defines = new TreeMap<>();
  // Some compilers print their warnings to the user's terminal.
  private final StringJoiner options = new StringJoiner(" ").add("-cl-std=CL1.2 -w");
  private String purpose = "";

  /** The file is relative to kernels/. */
  public ProgramSpec(String file) {
    this.file = file;
  }

  public ProgramSpec define(String name, int value) {
    return define(name, Integer.toString(value));
  }

  public ProgramSpec define(String name, boolean value) {
    return define(name, value ? 1 : 0);
  }

  /** Defines floats, exactly, with commas between them. */
  public ProgramSpec defineFloats(String name, float... values) {
    StringJoiner literals = new StringJoiner(", ");
    for (float value : values) {
      literals.add(Float.toHexString(value) + "f");
    }
    return define(name, literals.toString());
  }

  /** The value is code, so it never comes from a user. */
  public ProgramSpec define(String name, String code) {
    defines.put(name, code);
    return this;
  }

  public ProgramSpec defineAll(Map<String, Integer> values) {
    values.forEach(this::define);
    return this;
  }

  public ProgramSpec option(String option) {
    options.add(option);
    return this;
  }

  /** Says in the user's terms what geometry the defines stand for, for a refused binary. */
  public ProgramSpec purpose(String description) {
    purpose = description;
    return this;
  }

  String purpose() {
    return purpose;
  }

  String file() {
    return file;
  }

  String options() {
    return options.toString();
  }

  /** The whole program as one text. */
  public String source(Schedule schedule) {
    Map<String, String> all = new TreeMap<>(defines);
    all.put("SCHEDULE_CPU", schedule == Schedule.CPU ? "1" : "0");
    all.put("SCHEDULE_NVIDIA", schedule == Schedule.NVIDIA ? "1" : "0");
    if (schedule != Schedule.NVIDIA) {
      // To Intel's FPGA compilers, the word is a keyword.
      all.put("channel", "channel_");
    }
    StringBuilder source = new StringBuilder();
    all.forEach(
        (name, code) ->
            source.append("#define ").append(name).append(' ').append(code).append('\n'));
    return source.append(KernelSources.flatten(file)).toString();
  }

  /** Equal for specifications of the same program. */
  @Override
  public String toString() {
    return file + " " + defines + " " + options;
  }
}
