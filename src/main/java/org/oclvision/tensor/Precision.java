package org.oclvision.tensor;

import org.oclvision.ElementType;

/** How a tensor's values are stored. Arithmetic is always in 32 bits. */
public enum Precision {
  FLOAT32(ElementType.FLOAT32),
  /** Rounded to the nearest, and to even on a tie. It needs no extension of OpenCL. */
  FLOAT16(ElementType.FLOAT16);

  private final ElementType elementType;

  Precision(ElementType elementType) {
    this.elementType = elementType;
  }

  ElementType elementType() {
    return elementType;
  }
}
