package org.oclvision.net.graph;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.oclvision.internal.Printable;

/** A model of any format: named inputs, and layers in an order in which they can run. Immutable. */
public final class Graph {
  /** Stands in a declared shape for a size that the file leaves open. */
  public static final int OPEN = -1;

  /** Each of a layer's launches carries its name. */
  private static final int MAX_SHOWN_NAME = 256;

  /** An input, and the shape that the file declares for it. */
  public record Input(String name, List<Integer> sizes) {}

  /** Blobs are numbered as they are written, so a name that is written twice has two numbers. */
  private record Node(
      String name, String kind, Layer layer, List<Integer> inputs, List<Integer> outputs) {}

  private final List<Input> inputs;
  private final List<Integer> inputBlobs;
  private final List<Node> nodes;
  private final Map<String, Integer> blobs;
  private final Map<String, Integer> aliases;
  private final List<String> outputs;
  private final boolean exportedForOneItem;
  private final long storedElements;

  private Graph(Builder builder, List<String> outputs) {
    this.inputs = List.copyOf(builder.inputs);
    this.inputBlobs = List.copyOf(builder.inputBlobs);
    this.nodes = List.copyOf(builder.nodes);
    this.blobs = new LinkedHashMap<>(builder.blobs);
    this.aliases = Map.copyOf(builder.aliases);
    this.outputs = List.copyOf(outputs);
    this.exportedForOneItem = builder.exportedForOneItem;
    this.storedElements = builder.storedElements;
  }

  public List<Input> inputs() {
    return inputs;
  }

  public List<String> outputs() {
    return outputs;
  }

  public List<String> blobs() {
    return List.copyOf(blobs.keySet());
  }

  /**
   * The values of some blobs, for inputs of these shapes. Only the layers that they need are run.
   *
   * @throws LayerException that names the layer
   */
  public List<Value> trace(List<Shape> shapes, List<String> wanted) {
    return trace(shapes, wanted, shapes.stream().mapToLong(Shape::count).sum());
  }

  private List<Value> trace(List<Shape> shapes, List<String> wanted, long inputElements) {
    List<Integer> targets = wanted.stream().map(this::numberOf).toList();
    List<Value> given =
        IntStream.range(0, inputs.size())
            .mapToObj(
                i ->
                    new Value(shapes.get(i), new Operation.Input(i), List.of())
                        .madeBy(inputs.get(i).name))
            .toList();
    Function<List<Value>, Map<Integer, Value>> tracer =
        values ->
            ConstantBudget.within(
                storedElements + inputElements, () -> trace(values, neededFor(targets)));
    return exportedForOneItem
        ? Batches.trace(given, targets, tracer)
        : targets.stream().map(tracer.apply(given)::get).toList();
  }

  private BitSet neededFor(List<Integer> targets) {
    BitSet needed = new BitSet();
    targets.forEach(needed::set);
    for (int i = nodes.size() - 1; i >= 0; i--) {
      if (nodes.get(i).outputs.stream().anyMatch(needed::get)) {
        nodes.get(i).inputs.forEach(needed::set);
      }
    }
    return needed;
  }

  private Map<Integer, Value> trace(List<Value> given, BitSet needed) {
    Map<Integer, Value> values = new HashMap<>();
    for (int i = 0; i < inputs.size(); i++) {
      values.put(inputBlobs.get(i), given.get(i));
    }
    for (Node node : nodes) {
      if (node.outputs.stream().anyMatch(needed::get)) {
        run(node, values);
      }
    }
    return values;
  }

  /**
   * Traces the outputs at the declared size, which finds the faults of layers and weights.
   *
   * @throws LayerException that names the layer
   */
  public void check() {
    // Any model takes a batch of 1, but the guesses for other axes may be what is wrong.
    boolean guessedSize = inputs.stream().anyMatch(input -> input.sizes.lastIndexOf(OPEN) > 0);
    boolean guessedChannels =
        inputs.stream().anyMatch(input -> input.sizes.size() > 1 && input.sizes.get(1) == OPEN);
    try {
      // A size that is only declared earns no room for constants.
      trace(inputs.stream().map(Graph::likelyShape).toList(), outputs, 0);
    } catch (LayerException e) {
      if (!guessedChannels && !(guessedSize && e.fault() == LayerException.Fault.SIZE)) {
        throw e;
      }
    }
  }

  private static Shape likelyShape(Input input) {
    List<Integer> sizes = input.sizes;
    return Shape.of(
        IntStream.range(0, sizes.size())
            .mapToLong(axis -> sizes.get(axis) != OPEN ? sizes.get(axis) : likelySize(axis))
            .toArray());
  }

  private static int likelySize(int axis) {
    return switch (axis) {
      case 0 -> 1;
      case 1 -> 3;
      default -> 256;
    };
  }

  private static void run(Node node, Map<Integer, Value> values) {
    try {
      List<Value> results = node.layer.apply(node.inputs.stream().map(values::get).toList());
      LayerException.require(
          results.size() == node.outputs.size(),
          "it gives " + results.size() + " outputs, and " + node.outputs.size() + " are named");
      for (int i = 0; i < results.size(); i++) {
        values.put(node.outputs.get(i), results.get(i).madeBy(node.name));
      }
    } catch (LayerException e) {
      throw e.in(node.name, node.kind);
    }
  }

  private int numberOf(String name) {
    Integer number = blobs.getOrDefault(name, aliases.get(name));
    if (number == null) {
      throw new IllegalArgumentException(
          "the network has no blob \"" + name + "\"; its outputs are " + outputs);
    }
    return number;
  }

  /** Collects inputs and layers. A name means the blob that was last written under it. */
  public static final class Builder {
    private final List<Input> inputs = new ArrayList<>();
    private final List<Integer> inputBlobs = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();
    private final Map<String, Integer> blobs = new LinkedHashMap<>();
    private final Map<String, Integer> aliases = new HashMap<>();
    private final BitSet read = new BitSet();
    private int written;
    private boolean exportedForOneItem;
    private long storedElements;

    /** Says how many weights there are for the layers to compute constants from. */
    public void storedElements(long count) {
      storedElements = count;
    }

    /** Says that a batch of 1 may be written into the layers' settings. */
    public void exportedForOneItem() {
      exportedForOneItem = true;
    }

    /** Each size is positive or {@link #OPEN}. */
    public void input(String name, List<Long> sizes) {
      LayerException.require(!has(name), "the input \"" + name + "\" is declared twice");
      Shape.requireRank(sizes.size());
      LayerException.require(
          sizes.stream().allMatch(size -> size == OPEN || (size > 0 && size <= Shape.MAX_COUNT)),
          "the input \"" + name + "\" cannot have the shape " + sizes);
      inputs.add(new Input(name, sizes.stream().map(Long::intValue).toList()));
      inputBlobs.add(write(name));
    }

    public boolean has(String blob) {
      return blobs.containsKey(blob);
    }

    /** The layer's name also stands for its first output, unless a blob has that name. */
    public void layer(String name, String kind, Layer layer, List<String> from, List<String> to) {
      List<Integer> sources = from.stream().map(this::read).toList();
      List<Integer> targets = to.stream().map(this::write).toList();
      LayerException.require(!targets.isEmpty(), "it has no output");
      nodes.add(new Node(Printable.shortened(name, MAX_SHOWN_NAME), kind, layer, sources, targets));
      aliases.put(name, targets.get(0));
    }

    /** The blobs that no layer reads. */
    public List<String> unread() {
      return blobs.keySet().stream()
          .filter(name -> !read.get(Objects.requireNonNull(blobs.get(name))))
          .toList();
    }

    /** Checks that there are inputs and outputs. */
    public Graph build(List<String> outputs) {
      LayerException.require(!inputs.isEmpty(), "it declares no input");
      LayerException.require(!outputs.isEmpty(), "it has no output");
      for (String output : outputs) {
        LayerException.require(has(output), "no layer writes the output \"" + output + "\"");
      }
      return new Graph(this, outputs);
    }

    private int read(String name) {
      Integer number = blobs.get(name);
      if (number == null) {
        throw LayerException.definition("no earlier layer writes its input \"" + name + "\"");
      }
      read.set(number);
      return number;
    }

    private int write(String name) {
      blobs.put(name, written);
      return written++;
    }
  }
}
