package org.oclvision.net.onnx;

import static org.oclvision.net.graph.LayerException.require;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Value;
import org.oclvision.net.schema.Onnx;

/**
 * One node, while its layer is made. An operator reads each attribute that it knows once, up front;
 * those that are left over are refused.
 */
final class Node {
  private static final int FLOAT = 1;
  private static final int INT = 2;
  private static final int STRING = 3;
  private static final int TENSOR = 4;
  private static final int FLOATS = 6;
  private static final int INTS = 7;

  private final Onnx.Node stored;
  private final long opset;
  private final Tensors tensors;
  private final Map<String, Onnx.Attribute> unread = new LinkedHashMap<>();

  Node(Onnx.Node stored, long opset, Tensors tensors) {
    this.stored = stored;
    this.opset = opset;
    this.tensors = tensors;
    stored.getAttributeList().forEach(attribute -> unread.put(attribute.getName(), attribute));
  }

  String operator() {
    return stored.getOpType();
  }

  long opset() {
    return opset;
  }

  int outputCount() {
    return stored.getOutputCount();
  }

  Optional<Long> integer(String name) {
    return take(name, INT).map(Onnx.Attribute::getI);
  }

  long integer(String name, long otherwise) {
    return integer(name).orElse(otherwise);
  }

  boolean flag(String name, boolean otherwise) {
    return integer(name, otherwise ? 1 : 0) != 0;
  }

  Optional<Float> number(String name) {
    return take(name, FLOAT).map(Onnx.Attribute::getF);
  }

  float number(String name, float otherwise) {
    return number(name).orElse(otherwise);
  }

  /** One of the choices, of which the first is the default. */
  String choice(String name, String... choices) {
    String chosen = take(name, STRING).map(Onnx.Attribute::getS).orElse(choices[0]);
    require(
        List.of(choices).contains(chosen), "its " + name + " \"" + chosen + "\" is not supported");
    return chosen;
  }

  Optional<Constant> integers(String name) {
    return take(name, INTS)
        .map(list -> Constant.generateIntegers(Shape.of(list.getIntsCount()), list::getInts));
  }

  Optional<Constant> numbers(String name) {
    return take(name, FLOATS)
        .map(list -> Constant.generate(Shape.of(list.getFloatsCount()), list::getFloats));
  }

  Optional<Constant> tensor(String name) {
    return take(name, TENSOR).map(attribute -> tensors.decode(attribute.getT()));
  }

  /** For attributes that cannot change an inference. */
  void ignore(String... names) {
    List.of(names).forEach(unread::remove);
  }

  void refuseUnreadAttributes() {
    Tensors.refuseUnknownFields(stored);
    require(unread.isEmpty(), "it has the unknown attributes " + unread.keySet());
  }

  private Optional<Onnx.Attribute> take(String name, int type) {
    Optional<Onnx.Attribute> found = Optional.ofNullable(unread.remove(name));
    found.ifPresent(
        attribute -> {
          require(attribute.getType() == type, "its attribute " + name + " has the wrong type");
          Tensors.refuseUnknownFields(attribute);
        });
    return found;
  }

  /** A layer with one output, and at most so many inputs. */
  Layer layer(int mostInputs, Function<Inputs, Value> function) {
    return layerOfMany(mostInputs, inputs -> List.of(function.apply(inputs)));
  }

  Layer layerOfMany(int mostInputs, Function<Inputs, List<Value>> function) {
    // Not the node, whose tensors are views of the file.
    List<String> names = List.copyOf(stored.getInputList());
    require(names.size() <= mostInputs, "it cannot take " + names.size() + " inputs");
    return values -> function.apply(new Inputs(names, values));
  }
}
