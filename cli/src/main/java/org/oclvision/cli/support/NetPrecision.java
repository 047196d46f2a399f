package org.oclvision.cli.support;

import java.util.Locale;
import org.oclvision.tensor.Precision;

/** A network's precision, as options spell it. */
public enum NetPrecision {
  FP32,
  FP16;

  public Precision value() {
    return this == FP16 ? Precision.FLOAT16 : Precision.FLOAT32;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
