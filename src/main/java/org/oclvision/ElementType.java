package org.oclvision;

/** What a {@link DeviceBuffer} holds, in the machine's byte order. */
public enum ElementType {
  INT8("char", 1),
  UINT8("uchar", 1),
  INT16("short", 2),
  UINT16("ushort", 2),
  INT32("int", 4),
  UINT32("uint", 4),
  INT64("long", 8),
  UINT64("ulong", 8),
  FLOAT16("half", 2),
  FLOAT32("float", 4),
  FLOAT64("double", 8);

  private final String openClName;
  private final int bytes;

  ElementType(String openClName, int bytes) {
    this.openClName = openClName;
    this.bytes = bytes;
  }

  /** The type's name in OpenCL C. */
  public String openClName() {
    return openClName;
  }

  public int bytes() {
    return bytes;
  }
}
