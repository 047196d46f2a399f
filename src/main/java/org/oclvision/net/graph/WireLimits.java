package org.oclvision.net.graph;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.oclvision.BadFileException;

/** Counts a binary file's fields before it is parsed, where two bytes can become an object. */
final class WireLimits {
  private static final Set<String> LAYER_FIELDS = Set.of("layer", "layers", "node");

  private final Path file;
  private final CodedInputStream input;
  private long fields;
  private int layers;

  private WireLimits(Path file, CodedInputStream input) {
    this.file = file;
    this.input = input;
  }

  static void check(Path file, ByteString bytes, Descriptor type) {
    try {
      new WireLimits(file, bytes.newCodedInput()).countMessage(type);
    } catch (IOException e) {
      // The parser stops at the same damage, and its caller can tell more about it.
    }
  }

  /** The schemas do not nest in themselves, so only groups can go deep. */
  private void countMessage(Descriptor type) throws IOException {
    int groups = 0;
    for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
      count(1);
      FieldDescriptor field =
          groups > 0 ? null : type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
      int wireType = WireFormat.getTagWireType(tag);
      if (wireType == WireFormat.WIRETYPE_START_GROUP) {
        ModelFiles.requireNesting(file, ++groups);
      } else if (wireType == WireFormat.WIRETYPE_END_GROUP && groups > 0) {
        groups--;
      } else if (wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED && field != null) {
        countContents(field, input.readRawVarint32());
      } else if (!input.skipField(tag)) {
        throw new IOException("a group ends that never began");
      }
    }
  }

  private void countContents(FieldDescriptor field, int length) throws IOException {
    if (field.getType() == FieldDescriptor.Type.MESSAGE) {
      if (LAYER_FIELDS.contains(field.getName())) {
        ModelFiles.requireLayerCount(file, ++layers);
      }
      int outerLimit = input.pushLimit(length);
      countMessage(field.getMessageType());
      input.popLimit(outerLimit);
      return;
    }
    input.skipRawBytes(length);
    boolean isWeights = field.getName().endsWith("_data");
    if (field.isPackable() && !isWeights) {
      count(length);
    }
  }

  private void count(int more) {
    fields += more;
    if (fields > ModelFiles.MAX_FIELDS) {
      throw new BadFileException(
          file, "it has more than the limit of " + ModelFiles.MAX_FIELDS + " fields");
    }
  }
}
