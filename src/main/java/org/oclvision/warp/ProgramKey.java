package org.oclvision.warp;

import org.oclvision.internal.ProgramSpec;

/**
 * All that a warp's program is specialised on.
 *
 * @param axisByAxis for a CPU's own resizes
 */
record ProgramKey(
    int channels,
    int sampleBytes,
    Interpolation interpolation,
    Mapping.Kind mapping,
    boolean axisByAxis) {
  int pixelBytes() {
    return channels * sampleBytes;
  }

  int taps() {
    return interpolation.taps();
  }

  boolean isArea() {
    return interpolation == Interpolation.AREA;
  }

  /** Whether most positions are shifts from an anchor, as kernels/warp/anchor.h explains. */
  boolean isAnchored() {
    return (mapping == Mapping.Kind.PERSPECTIVE || mapping == Mapping.Kind.UNDISTORT)
        && sampleBytes == 1
        && interpolation != Interpolation.NEAREST;
  }

  /** Without the shapes of its launches. */
  @SuppressWarnings("EnumOrdinal") // The kernels count the mappings in the same order.
  ProgramSpec spec() {
    return new ProgramSpec(file())
        .define("CHANNELS", channels)
        .define("SAMPLE_BYTES", sampleBytes)
        .define("TAPS", Math.max(1, taps()))
        .define("AREA", isArea())
        .define("MAPPING", mapping.ordinal())
        .define("ANCHORED", isAnchored());
  }

  /** The one that works in patches. */
  String kernel() {
    if (axisByAxis) {
      return "resize";
    }
    return isArea() ? "resize_by_area" : "warp_directly";
  }

  private String file() {
    if (!axisByAxis) {
      return isArea() ? "warp/area.cl" : "warp/warp.cl";
    }
    if (interpolation == Interpolation.NEAREST) {
      return "warp/resize_nearest.cl";
    }
    boolean inShorts = interpolation == Interpolation.LINEAR && sampleBytes == 1 && channels > 2;
    return inShorts ? "warp/resize_bytes.cl" : "warp/resize.cl";
  }
}
