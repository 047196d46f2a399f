package org.oclvision;

/** How one channel of one pixel is stored, in the machine's byte order. */
public enum SampleType {
  UINT8(1),
  UINT16(2),
  FLOAT32(4);

  private final int bytes;

  SampleType(int bytes) {
    this.bytes = bytes;
  }

  public int bytes() {
    return bytes;
  }
}
