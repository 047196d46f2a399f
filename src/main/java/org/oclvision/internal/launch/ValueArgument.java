package org.oclvision.internal.launch;

import static org.oclvision.ElementType.FLOAT32;
import static org.oclvision.ElementType.FLOAT64;
import static org.oclvision.ElementType.INT16;
import static org.oclvision.ElementType.INT32;
import static org.oclvision.ElementType.INT64;
import static org.oclvision.ElementType.INT8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.oclvision.ElementType;
import org.oclvision.internal.bindings.UserKernel;

/**
 * A scalar, a vector or a struct. Nothing is converted, so that no value is silently rounded.
 *
 * @param elementType the signed one for integers, which serve unsigned parameters too; null for a
 *     struct
 */
record ValueArgument(
    String javaType, @Nullable ElementType elementType, int lanes, ByteBuffer bytes)
    implements Argument {
  private static final List<Integer> VECTOR_LENGTHS = List.of(2, 3, 4, 8, 16);

  static Optional<Argument> of(Object value) {
    if (value instanceof Byte number) {
      return of(value, INT8, 1, bytes -> bytes.put(number));
    } else if (value instanceof Short number) {
      return of(value, INT16, 1, bytes -> bytes.putShort(number));
    } else if (value instanceof Integer number) {
      return of(value, INT32, 1, bytes -> bytes.putInt(number));
    } else if (value instanceof Long number) {
      return of(value, INT64, 1, bytes -> bytes.putLong(number));
    } else if (value instanceof Float number) {
      return of(value, FLOAT32, 1, bytes -> bytes.putFloat(number));
    } else if (value instanceof Double number) {
      return of(value, FLOAT64, 1, bytes -> bytes.putDouble(number));
    } else if (value instanceof int[] lanes && VECTOR_LENGTHS.contains(lanes.length)) {
      return of(value, INT32, lanes.length, bytes -> bytes.asIntBuffer().put(lanes));
    } else if (value instanceof float[] lanes && VECTOR_LENGTHS.contains(lanes.length)) {
      return of(value, FLOAT32, lanes.length, bytes -> bytes.asFloatBuffer().put(lanes));
    } else if (value instanceof ByteBuffer struct
        && struct.hasRemaining()
        && struct.order() == ByteOrder.nativeOrder()) {
      return Optional.of(new ValueArgument("ByteBuffer", null, 1, struct.slice()));
    }
    return Optional.empty();
  }

  private static Optional<Argument> of(
      Object value, ElementType elementType, int lanes, Consumer<ByteBuffer> writer) {
    // A vector of three is as large as one of four.
    ByteBuffer bytes = ByteBuffer.allocate(elementType.bytes() * (lanes == 3 ? 4 : lanes));
    writer.accept(bytes.duplicate().order(ByteOrder.nativeOrder()));
    return Optional.of(
        new ValueArgument(value.getClass().getSimpleName(), elementType, lanes, bytes));
  }

  @Override
  public int match(List<Parameter> remaining) {
    Parameter parameter = remaining.get(0);
    return parameter.kind() == Parameter.Kind.VALUE
            && (parameter.hasOwnType() ? hasSizeOf(parameter) : hasTypeOf(parameter))
        ? 1
        : 0;
  }

  @Override
  public String describe() {
    return javaType
        + ", which goes with "
        + (elementType == null ? "a struct of " + bytes.remaining() + " bytes" : openClType());
  }

  @Override
  public Consumer<UserKernel> prepare(Launch launch, List<Parameter> filled) {
    byte[] value = new byte[bytes.remaining()];
    bytes.get(0, value);
    return kernel -> kernel.addValue(value, value.length);
  }

  private boolean hasSizeOf(Parameter parameter) {
    return parameter.ownBytes() == 0 || parameter.ownBytes() == bytes.remaining();
  }

  private boolean hasTypeOf(Parameter parameter) {
    if (elementType == null) {
      int storedLanes = parameter.lanes() == 3 ? 4 : parameter.lanes();
      return parameter
          .elementType()
          .filter(known -> known.bytes() * storedLanes == bytes.remaining())
          .isPresent();
    }
    return parameter.typeName().equals(openClType())
        || parameter.typeName().equals("u" + openClType());
  }

  private String openClType() {
    return (elementType == null ? "" : elementType.openClName()) + (lanes == 1 ? "" : lanes);
  }
}
