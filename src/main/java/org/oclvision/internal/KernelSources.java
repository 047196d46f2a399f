package org.oclvision.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads kernels/ from the jar, where no driver could follow an #include. */
public final class KernelSources {
  private static final Pattern INCLUDE = Pattern.compile("#include \"([^\"]+)\".*");

  private static final Pattern PUBLIC_INCLUDE =
      Pattern.compile("\\s*#\\s*include\\s*[<\"]oclvision/([^>\"]+)[>\"](.*)");
  private static final Pattern END_OF_SKIPPED_TEXT =
      Pattern.compile("\\s*(\\*/|#\\s*(else|endif))\\s*(//.*)?");
  private static final Map<String, String> PUBLIC_HEADERS =
      Map.of("image.h", "common/image.h", "tensor.h", "common/tensor.h");

  private KernelSources() {}

  /** A user's source with our public headers in place. Its lines keep their numbers in messages. */
  public static String withPublicHeaders(String source) {
    // Files.readString keeps a byte-order mark, which few OpenCL compilers accept.
    List<String> lines = source.replaceFirst("^\uFEFF", "").lines().toList();
    StringBuilder flat = new StringBuilder();
    for (int i = 0; i < lines.size(); i++) {
      Matcher include = PUBLIC_INCLUDE.matcher(lines.get(i));
      if (include.matches() && PUBLIC_HEADERS.containsKey(include.group(1))) {
        // The compiler decides, because the line may be in a comment or behind an #if.
        String file = PUBLIC_HEADERS.get(include.group(1));
        String guard = "OCLVISION_" + include.group(1).replace('.', '_');
        flat.append("#ifndef ").append(guard).append("\n#define ").append(guard).append('\n');
        append(file, new HashSet<>(), flat);
        flat.append("#endif\n#line ").append(i + 1).append(" \"source\"\n");
        flat.append(include.group(2)).append('\n');
      } else {
        flat.append(lines.get(i)).append('\n');
        // Where an include was skipped, so was the #line after it.
        if (END_OF_SKIPPED_TEXT.matcher(lines.get(i)).matches()) {
          flat.append("#line ").append(i + 2).append(" \"source\"\n");
        }
      }
    }
    return flat.toString();
  }

  /**
   * A file with its includes in place. Each file is taken once, whatever #if surrounds the line
   * that names it. #line directives keep the compiler's messages pointing at the real files.
   */
  public static String flatten(String file) {
    StringBuilder flat = new StringBuilder();
    append(file, new HashSet<>(), flat);
    return flat.toString();
  }

  static String read(String file) {
    try (InputStream in =
        KernelSources.class.getResourceAsStream("/org/oclvision/kernels/" + file)) {
      if (in == null) {
        throw new IllegalStateException("the jar lacks kernels/" + file);
      }
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void append(String file, Set<String> seen, StringBuilder flat) {
    if (!seen.add(file)) {
      return;
    }
    List<String> lines = read(file).lines().toList();
    flat.append("#line 1 \"").append(file).append("\"\n");
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      Matcher include = INCLUDE.matcher(line);
      if (include.matches()) {
        append(include.group(1), seen, flat);
        flat.append("#line ").append(i + 2).append(" \"").append(file).append("\"\n");
      } else {
        flat.append(line.equals("#pragma once") ? "" : line).append('\n');
      }
    }
  }
}
