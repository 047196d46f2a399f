package org.oclvision.internal.launch;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.bytedeco.opencl.global.OpenCL;
import org.oclvision.ElementType;

/**
 * One parameter of a kernel, as the driver describes it.
 *
 * @param typeName of the value, or of what a pointer points to; a typedef keeps its own name
 * @param writable whether the kernel may write the memory
 */
public record Parameter(Kind kind, String typeName, boolean writable, String declaration) {
  private static final Set<String> OPAQUE_TYPES =
      Set.of("sampler_t", "queue_t", "Layout", "TensorShape");

  /** What sort of argument a parameter takes. */
  public enum Kind {
    VALUE,
    POINTER,
    LOCAL,
    IMAGE
  }

  /** Reads the lines of {@code Program::parameters}. */
  static List<Parameter> parseAll(String lines) {
    return lines.lines().map(line -> parse(line.split("\t", -1))).toList();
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

  /** Whether the type is the program's own, of which the driver tells only the name. */
  public boolean hasOwnType() {
    return elementType().isEmpty() && !OPAQUE_TYPES.contains(typeName);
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

  private static Parameter parse(String[] fields) {
    int space = Integer.parseInt(fields[0]);
    int access = Integer.parseInt(fields[1]);
    boolean constant = (Long.parseLong(fields[2]) & OpenCL.CL_KERNEL_ARG_TYPE_CONST) != 0;
    String declared = fields[3].replace("unsigned ", "u").replace(" *", "*").strip();
    String typeName = declared.replace("*", "");
    String tail = declared + " " + fields[4];
    if (access != OpenCL.CL_KERNEL_ARG_ACCESS_NONE) {
      boolean writable = access != OpenCL.CL_KERNEL_ARG_ACCESS_READ_ONLY;
      String prefix =
          access == OpenCL.CL_KERNEL_ARG_ACCESS_READ_WRITE
              ? "read_write "
              : writable ? "write_only " : "read_only ";
      return new Parameter(Kind.IMAGE, typeName, writable, prefix + tail);
    }
    return switch (space) {
      case OpenCL.CL_KERNEL_ARG_ADDRESS_GLOBAL ->
          new Parameter(
              Kind.POINTER, typeName, !constant, (constant ? "global const " : "global ") + tail);
      case OpenCL.CL_KERNEL_ARG_ADDRESS_CONSTANT ->
          new Parameter(Kind.POINTER, typeName, false, "constant " + tail);
      case OpenCL.CL_KERNEL_ARG_ADDRESS_LOCAL ->
          new Parameter(Kind.LOCAL, typeName, false, "local " + tail);
      default -> new Parameter(Kind.VALUE, typeName, false, tail);
    };
  }
}
