package org.oclvision.net.onnx;

import static org.oclvision.net.graph.LayerException.require;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import org.oclvision.BadFileException;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.ModelFiles;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.schema.Onnx;

/** Decodes the tensors of one model, from the model's file or from files beside it. */
final class Tensors {
  private static final int EXTERNAL = 1;
  private static final long MAX_REUSE = 16;

  private final Path model;
  private final Map<Path, ByteString> externalFiles = new HashMap<>();

  /** What tensors may still take of each file, so that a small one cannot fill the memory. */
  private final Map<Path, Long> unclaimedBytes = new HashMap<>();

  private long decodedElements;

  Tensors(Path model) {
    this.model = model;
  }

  static void refuseUnknownFields(Message message) {
    Set<Integer> numbers = message.getUnknownFields().asMap().keySet();
    require(
        numbers.isEmpty(),
        "its " + message.getDescriptorForType().getName() + " has the unknown fields " + numbers);
  }

  long decodedElements() {
    return decodedElements;
  }

  Constant decode(Onnx.Tensor tensor) {
    DataType type = DataType.of(tensor.getDataType());
    refuseUnknownFields(tensor);
    Shape shape = Shape.of(tensor.getDimsList());
    List<? extends Number> listed =
        tensor.getInt64DataCount() > 0 ? tensor.getInt64DataList() : tensor.getInt32DataList();
    ByteString bytes =
        tensor.getDataLocation() == EXTERNAL
            ? external(tensor, (long) shape.count() * type.bytes)
            : tensor
                .getRawData()
                .concat(ByteString.copyFrom(tensor.getFloatDataList()))
                .concat(ByteString.copyFrom(tensor.getDoubleDataList()));
    boolean fits =
        listed.isEmpty()
            ? bytes.size() == (long) shape.count() * type.bytes
            : listed.size() == shape.count() && type != DataType.FLOAT && type != DataType.DOUBLE;
    if (!fits) {
      throw LayerException.weights("its data is not that of " + shape + " " + type + " elements");
    }
    decodedElements += shape.count();
    ByteBuffer data = bytes.asReadOnlyByteBuffer().slice().order(ByteOrder.LITTLE_ENDIAN);
    IntToLongFunction bits =
        listed.isEmpty() ? i -> type.bitsAt(data, i) : i -> listed.get(i).longValue();
    return switch (type) {
      case FLOAT -> Constant.of(shape, ModelFiles.floats(bytes));
      case FLOAT16 ->
          Constant.generate(shape, i -> DataType.halfToFloat((int) bits.applyAsLong(i)));
      case DOUBLE -> Constant.generate(shape, i -> Double.longBitsToDouble(bits.applyAsLong(i)));
      default -> Constant.generateIntegers(shape, bits);
    };
  }

  List<Path> filesOf(Stream<Onnx.Tensor> tensors) {
    return tensors
        .filter(tensor -> tensor.getDataLocation() == EXTERNAL)
        .flatMap(tensor -> tensor.getExternalDataList().stream())
        .filter(entry -> entry.getKey().equals("location"))
        .map(entry -> beside(entry.getValue()))
        .distinct()
        .toList();
  }

  private ByteString external(Onnx.Tensor tensor, long length) {
    Map<String, String> entries = new HashMap<>();
    tensor.getExternalDataList().forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
    Path file = beside(entries.getOrDefault("location", ""));
    String offsetText = entries.getOrDefault("offset", "0");
    require(offsetText.matches("\\d{1,18}"), "its offset in " + file + " is not a number");
    require(
        entries.getOrDefault("length", Long.toString(length)).equals(Long.toString(length)),
        "its length in " + file + " does not fit its shape");
    ByteString contents = externalFiles.computeIfAbsent(file, ModelFiles::contents);
    long offset = Long.parseLong(offsetText);
    if (offset + length > contents.size()) {
      throw new BadFileException(
          file,
          "it is cut off, or not of this model: it ends before \"" + tensor.getName() + "\" does");
    }
    require(
        unclaimedBytes.merge(
                file, MAX_REUSE * contents.size() - length, (left, first) -> left - length)
            >= 0,
        "it reads the same bytes of " + file + " as many other tensors");
    return contents.substring((int) offset, (int) (offset + length));
  }

  /** A model must not make us read other files of the user's. Links are the user's own doing. */
  private Path beside(String location) {
    require(!location.isEmpty(), "it does not name its file of weights");
    Path relative;
    try {
      relative = model.getFileSystem().getPath(location).normalize();
    } catch (InvalidPathException e) {
      throw LayerException.definition("its weights are in " + location + ": " + e.getReason());
    }
    require(
        !relative.isAbsolute() && !relative.startsWith(".."),
        "its weights are in " + location + ", outside the model's folder");
    return model.resolveSibling(relative);
  }
}
