package org.oclvision.internal.launch;

import java.lang.System.Logger.Level;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.oclvision.ElementType;
import org.oclvision.internal.Call;
import org.oclvision.internal.KernelSources;
import org.oclvision.internal.Programs;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.Program;

/** Describes the kernels of a program that was just built from source. */
public final class Signatures {
  /** In the order of kernels/common/type_probe.h. */
  private static final List<String> BUILT_IN_TYPES =
      Arrays.stream(ElementType.values())
          .flatMap(type -> Stream.of("", "2", "3", "4", "8", "16").map(type.openClName()::concat))
          .toList();

  private Signatures() {}

  /**
   * By kernel, the lines of {@code Program::parameters}. One with a type of the program's own gets
   * two more fields: the built-in type that it stands for, or else its name again, and its size.
   */
  public static Map<String, String> of(Call call, Program program, String source, String options) {
    Map<String, String> signatures = new HashMap<>();
    Programs.kernelNames(program).forEach(name -> signatures.put(name, program.parameters(name)));
    List<String> unresolved =
        signatures.values().stream()
            .flatMap(String::lines)
            .filter(line -> Parameter.parse(line).hasOwnType())
            .distinct()
            .toList();
    if (!unresolved.isEmpty()) {
      Map<String, String> resolved = resolve(call, source, options, unresolved);
      signatures.replaceAll(
          (name, lines) ->
              lines
                  .lines()
                  .map(line -> resolved.getOrDefault(line, line))
                  .collect(Collectors.joining("\n")));
    }
    return signatures;
  }

  /** Builds the source again, with questions to the compiler after it. */
  private static Map<String, String> resolve(
      Call call, String source, String options, List<String> lines) {
    StringBuilder probed = new StringBuilder(source).append('\n');
    probed.append(KernelSources.flatten("common/type_probe.h"));
    for (int i = 0; i < lines.size(); i++) {
      Parameter parameter = Parameter.parse(lines.get(i));
      String type = parameter.typeName();
      // What a pointer points to may have no size.
      String size = parameter.kind() == Parameter.Kind.VALUE ? "sizeof(" + type + ")" : "1";
      probed.append("OCLVISION_REPORT(oclvision_size%s, %s)\n".formatted(i, size));
      probed.append(
          "OCLVISION_REPORT(oclvision_type%s, OCLVISION_TYPE_NUMBER(%s))\n".formatted(i, type));
    }
    Program probe;
    try {
      probe = Program.fromSource(call.context(), probed.toString(), options + " -w");
    } catch (RuntimeException e) {
      Session.LOG.log(Level.DEBUG, "the compiler does not tell what a program's own types are", e);
      return Map.of();
    }
    try {
      Map<String, String> resolved = new HashMap<>();
      for (int i = 0; i < lines.size(); i++) {
        String line = lines.get(i);
        int builtIn = probe.requiredGroupWidth("oclvision_type" + i) - 2;
        String type = builtIn < 0 ? Parameter.parse(line).typeName() : BUILT_IN_TYPES.get(builtIn);
        resolved.put(
            line, line + "\t" + type + "\t" + probe.requiredGroupWidth("oclvision_size" + i));
      }
      return resolved;
    } finally {
      probe.destroy();
    }
  }
}
