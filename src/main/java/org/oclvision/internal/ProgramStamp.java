package org.oclvision.internal;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.oclvision.Schedule;

/**
 * Says which of our programs a binary is. A vendor's file has no header of ours, so there the stamp
 * is the name of a kernel.
 *
 * @param program the kernel file's name
 * @param version a hash of its text
 * @param purpose a hash of what it was specialised for, which only explains a mismatch
 * @param build a hash of all its defines and options
 */
record ProgramStamp(String program, String version, String purpose, String build) {
  private static final int DIGITS = 12;
  private static final Pattern KERNEL_NAME =
      Pattern.compile("oclvision_(\\w+)" + ("_(\\p{XDigit}{" + DIGITS + "})").repeat(3));

  static ProgramStamp of(ProgramSpec spec, Schedule schedule) {
    String text = KernelSources.flatten(spec.file());
    return new ProgramStamp(
        spec.file().replace(".cl", "").replace('/', '_'),
        hash(text),
        hash(spec.purpose()),
        hash(text.contains("SCHEDULE_") ? spec + " " + schedule : spec.toString()));
  }

  static Optional<ProgramStamp> parse(String kernelName) {
    Matcher name = KERNEL_NAME.matcher(kernelName);
    return name.matches()
        ? Optional.of(new ProgramStamp(name.group(1), name.group(2), name.group(3), name.group(4)))
        : Optional.empty();
  }

  String kernelName() {
    return String.join("_", "oclvision", program, version, purpose, build);
  }

  String kernel() {
    return KernelSources.read("common/stamp.cl").replace("STAMP", kernelName());
  }

  private static String hash(String text) {
    return ProgramCache.key(text).substring(0, DIGITS);
  }
}
