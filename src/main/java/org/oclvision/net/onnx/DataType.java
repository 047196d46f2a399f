package org.oclvision.net.onnx;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.oclvision.net.graph.LayerException;

/** The element types that are read. All become floats or longs. */
enum DataType {
  FLOAT(1, 4),
  UINT8(2, 1),
  INT8(3, 1),
  INT32(6, 4),
  INT64(7, 8),
  BOOL(9, 1),
  FLOAT16(10, 2),
  DOUBLE(11, 8);

  private final int number;
  final int bytes;

  DataType(int number, int bytes) {
    this.number = number;
    this.bytes = bytes;
  }

  static DataType of(long number) {
    return Arrays.stream(values())
        .filter(type -> type.number == number)
        .findFirst()
        .orElseThrow(() -> LayerException.definition("data type " + number + " is not supported"));
  }

  static boolean isFloating(long number) {
    return number == FLOAT.number || number == FLOAT16.number || number == DOUBLE.number;
  }

  /** An element's bits, as a number. */
  long bitsAt(ByteBuffer data, int index) {
    return switch (this) {
      case UINT8, BOOL -> Byte.toUnsignedLong(data.get(index));
      case INT8 -> data.get(index);
      case FLOAT16 -> data.getShort(index * bytes);
      case FLOAT, INT32 -> data.getInt(index * bytes);
      case INT64, DOUBLE -> data.getLong(index * bytes);
    };
  }

  static float halfToFloat(int bits) {
    int sign = (bits & 0x8000) << 16;
    int magnitude = (bits & 0x7fff) << 13;
    return (bits & 0x7c00) == 0x7c00
        ? Float.intBitsToFloat(sign | 0x7f800000 | magnitude)
        : Float.intBitsToFloat(sign | magnitude) * 0x1p112f;
  }
}
