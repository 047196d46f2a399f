package org.oclvision.internal.launch;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.bytedeco.opencl.global.OpenCL;
import org.oclvision.ElementType;

/**
 * One parameter of a kernel, as the driver describes it.
 *
 * @param typeName of the value, or of what a pointer points to; a typedef that the compiler has not
 *     resolved keeps its own name
 * @param ownBytes the size of a value of the program's own type; zero if it is not known
 * @param writable whether the kernel may write the memory
 */
public record Parameter(
    Kind kind, String typeName, int ownBytes, boolean writable, String declaration) {
  private static final Set<String> OPAQUE_TYPES =
      Set.of("sampler_t", "queue_t", "Layout", "TensorShape");

  private static final Pattern LINE =
      Pattern.compile("(\\d{1,9}\t){2}\\d{1,18}\t[^\t]*+\t[^\t]*+(\t[^\t]*+\t\\d{1,9})?");

  /** What sort of argument a parameter takes. */
  public enum Kind {
    VALUE,
    POINTER,
    LOCAL,
    IMAGE
  }

  /** Whether lines from a file can be parsed. */
  public static boolean areWellFormed(String lines) {
    return lines.lines().allMatch(LINE.asMatchPredicate());
  }

  /** Reads a kernel's lines from {@link Signatures}. */
  public static List<Parameter> parseAll(String lines) {
    return lines.lines().map(Parameter::parse).toList();
  }

  /** The built-in type of the value or of its lanes; empty for a struct or a typedef. */
  public Optional<ElementType> elementType() {
    String scalar = typeName.replaceFirst("(2|3|4|8|16)$", "");
    return Arrays.stream(ElementType.values())
        .filter(known -> known.openClName().equals(scalar))
        .findFirst();
  }

  /** One, unless this is a built-in vector. */
  public int lanes() {
    String digits =
        elementType().map(known -> typeName.substring(known.openClName().length())).orElse("");
    return digits.isEmpty() ? 1 : Integer.parseInt(digits);
  }

  /** Whether this is a value or global pointer of a type that is neither built in nor ours. */
  public boolean hasOwnType() {
    return (kind == Kind.VALUE || kind == Kind.POINTER)
        && elementType().isEmpty()
        && !OPAQUE_TYPES.contains(typeName);
  }

  /** For the message about a mismatch. */
  String describe() {
    return '"' + declaration + '"' + (ownBytes == 0 ? "" : " of " + ownBytes + " bytes");
  }

  public boolean isValueOf(String struct) {
    return kind == Kind.VALUE && typeName.equals(struct);
  }

  /**
   * Whether this points to such elements, to vectors of them, or to a type that cannot be checked.
   */
  public boolean pointsTo(ElementType elements) {
    return kind == Kind.POINTER && elementType().map(elements::equals).orElse(true);
  }

  static Parameter parse(String line) {
    String[] fields = line.split("\t", -1);
    boolean resolved = fields.length > 5;
    int space = Integer.parseInt(fields[0]);
    int access = Integer.parseInt(fields[1]);
    boolean constant = (Long.parseLong(fields[2]) & OpenCL.CL_KERNEL_ARG_TYPE_CONST) != 0;
    String declared = fields[3].replace("unsigned ", "u").replace(" *", "*").strip();
    String typeName = resolved ? fields[5] : declared.replace("*", "");
    String tail = declared + " " + fields[4];
    if (access != OpenCL.CL_KERNEL_ARG_ACCESS_NONE) {
      boolean writable = access != OpenCL.CL_KERNEL_ARG_ACCESS_READ_ONLY;
      String prefix =
          access == OpenCL.CL_KERNEL_ARG_ACCESS_READ_WRITE
              ? "read_write "
              : writable ? "write_only " : "read_only ";
      return new Parameter(Kind.IMAGE, typeName, 0, writable, prefix + tail);
    }
    return switch (space) {
      case OpenCL.CL_KERNEL_ARG_ADDRESS_GLOBAL ->
          new Parameter(
              Kind.POINTER,
              typeName,
              0,
              !constant,
              (constant ? "global const " : "global ") + tail);
      case OpenCL.CL_KERNEL_ARG_ADDRESS_CONSTANT ->
          new Parameter(Kind.POINTER, typeName, 0, false, "constant " + tail);
      case OpenCL.CL_KERNEL_ARG_ADDRESS_LOCAL ->
          new Parameter(Kind.LOCAL, typeName, 0, false, "local " + tail);
      default ->
          new Parameter(
              Kind.VALUE, typeName, resolved ? Integer.parseInt(fields[6]) : 0, false, tail);
    };
  }
}
