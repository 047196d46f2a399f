package org.oclvision.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.oclvision.internal.bindings.Context;
import org.oclvision.internal.bindings.Program;

/**
 * Lets kernels use the instructions that only Hopper has. NVIDIA's compiler refuses them, because
 * its target is sm_90, but its binaries are PTX text and its loader takes sm_90a. So kernels write
 * those instructions as PTX comments, and they are restored here. Each kernel is also declared to
 * need a compute unit to itself, without which its warps cannot trade registers.
 */
public final class HopperPtx {
  /** The build option that asks for this. */
  public static final String OPTION = "-DOCLVISION_SM_90A";

  private HopperPtx() {}

  /** Destroys the program that it is given. */
  static Program rebuild(Context context, Program compiled, String options) {
    try {
      byte[] restored =
          new String(Programs.bytesOf(compiled), ISO_8859_1)
              .replaceFirst("(?m)^\\.target sm_90\\b", ".target sm_90a")
              .replaceAll("(?m)^\\.reqntid.*", "$0 .minnctapersm 1")
              .replace("//sm_90a ", "")
              .getBytes(ISO_8859_1);
      return Program.fromBinary(context, restored, restored.length, options);
    } finally {
      compiled.destroy();
    }
  }
}
