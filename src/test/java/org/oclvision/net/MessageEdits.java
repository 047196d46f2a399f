package org.oclvision.net;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.Message;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes a fuzzer's bytes as edits to one of some models. The result always parses, so the fuzzer's
 * time goes into shapes and plans.
 */
final class MessageEdits {
  static final int EDIT_BYTES = 7;
  private static final int MOST_EDITS = 12;
  private static final double[] NUMBERS = {
    0,
    1,
    -1,
    2,
    -2,
    3,
    4,
    5,
    -5,
    7,
    8,
    9,
    64,
    255,
    4096,
    46_341,
    65_536,
    0x1p24,
    5e8,
    0x1p31 - 1,
    -0x1p31,
    0x1p32,
    0x1p63,
    -0x1p63,
    0.5,
    1e-30,
    Double.NaN,
    Double.POSITIVE_INFINITY
  };

  private final List<? extends Message> models;

  /** Each field's values in all the models, by name: Jazzer compares a map's keys. */
  private final Map<String, List<Object>> seen = new HashMap<>();

  MessageEdits(List<? extends Message> models) {
    this.models = models;
    for (Message model : models) {
      for (Message.Builder part : partsOf(model.toBuilder(), new ArrayList<>())) {
        part.getAllFields()
            .forEach(
                (field, value) ->
                    seen.computeIfAbsent(field.getFullName(), unused -> new ArrayList<>())
                        .addAll(value instanceof List<?> list ? list : List.of(value)));
      }
    }
  }

  /** The first byte chooses the model. */
  Message apply(ByteBuffer edits) {
    Message.Builder model = pick(models, edits.get()).toBuilder();
    List<Message.Builder> parts = partsOf(model, new ArrayList<>());
    for (int i = 0; i < MOST_EDITS && edits.remaining() >= EDIT_BYTES; i++) {
      Message.Builder part = pick(parts, edits.getChar());
      List<FieldDescriptor> fields = part.getDescriptorForType().getFields();
      if (!fields.isEmpty()) {
        edit(part, pick(fields, edits.get()), edits.get(), edits.get(), edits.getChar());
      }
    }
    return model.build();
  }

  private void edit(
      Message.Builder part, FieldDescriptor field, int action, int index, int choice) {
    Object value = valueFor(field, choice);
    if (value == null || action % 8 == 7) {
      part.clearField(field);
    } else if (!field.isRepeated()) {
      part.setField(field, value);
    } else if (action % 8 == 6 || part.getRepeatedFieldCount(field) == 0) {
      part.addRepeatedField(field, value);
    } else {
      part.setRepeatedField(field, Math.floorMod(index, part.getRepeatedFieldCount(field)), value);
    }
  }

  private Object valueFor(FieldDescriptor field, int choice) {
    double number = NUMBERS[choice % NUMBERS.length];
    return switch (field.getJavaType()) {
      case INT -> Integer.valueOf((int) number);
      case LONG -> Long.valueOf((long) number);
      case FLOAT -> Float.valueOf((float) number);
      case BOOLEAN -> choice % 2 == 1;
      case ENUM -> pick(field.getEnumType().getValues(), choice);
      default ->
          seen.containsKey(field.getFullName())
              ? pick(seen.get(field.getFullName()), choice)
              : null;
    };
  }

  private static List<Message.Builder> partsOf(Message.Builder part, List<Message.Builder> all) {
    all.add(part);
    for (FieldDescriptor field : part.getDescriptorForType().getFields()) {
      if (field.getJavaType() == JavaType.MESSAGE && field.isRepeated()) {
        for (int i = 0; i < part.getRepeatedFieldCount(field); i++) {
          partsOf(part.getRepeatedFieldBuilder(field, i), all);
        }
      } else if (field.getJavaType() == JavaType.MESSAGE && part.hasField(field)) {
        partsOf(part.getFieldBuilder(field), all);
      }
    }
    return all;
  }

  private static <T> T pick(List<T> choices, int number) {
    return choices.get(Math.floorMod(number, choices.size()));
  }
}
