package org.oclvision.net.caffe;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.TextFormat;
import com.google.protobuf.TextFormatParseInfoTree;
import com.google.protobuf.TextFormatParseLocation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.oclvision.BadFileException;
import org.oclvision.internal.UserFiles;
import org.oclvision.net.graph.ModelFiles;
import org.oclvision.net.schema.Prototxt;

/** A parsed .prototxt, whose layers are all in the current format. */
final class PrototxtFile {
  private static final int MAX_BYTES = 4 << 20;
  private static final int MAX_MESSAGE = 200;

  /** The parser reads on past unknown fields, and lists them like this when it has finished. */
  private static final Pattern UNKNOWN_FIELD =
      Pattern.compile("(?m)^(\\d+):(\\d+):\toclvision\\.prototxt\\.([\\w.]+)\\.(\\S+)$");

  /** {@code unknownField} describes the first field of the layer that the schema lacks. */
  record Entry(Prototxt.Layer layer, Optional<String> unknownField) {}

  private final Prototxt.Net.Builder net = Prototxt.Net.newBuilder();
  private final List<Prototxt.Layer> layers = new ArrayList<>();
  private final Map<Integer, String> unknownFields = new TreeMap<>();
  private final Set<String> stages;

  PrototxtFile(Path file) {
    String text = UserFiles.readText(file, MAX_BYTES).replace("\r\n", "\n").replace('\r', '\n');
    ModelFiles.refuseStandIn(file, text);
    PrototxtLimits.check(file, text);
    TextFormatParseInfoTree.Builder places = TextFormatParseInfoTree.builder();
    try {
      TextFormat.Parser.newBuilder()
          .setParseInfoTreeBuilder(places)
          .setSingularOverwritePolicy(
              TextFormat.Parser.SingularOverwritePolicy.FORBID_SINGULAR_OVERWRITES)
          .build()
          .merge(text, net);
    } catch (TextFormat.ParseException e) {
      assignUnknownFields(file, e, places.build());
    }
    if (net.getLayerCount() > 0 && net.getLayersCount() > 0) {
      throw new BadFileException(file, "it mixes \"layer\" with the older \"layers\"");
    }
    stages = new HashSet<>(net.getState().getStageList());
    layers.addAll(net.getLayerList());
    net.getLayersList().forEach(layer -> layers.add(upgrade(layer)));
  }

  Prototxt.NetOrBuilder net() {
    return net;
  }

  /** The layers that take part in inference. */
  List<Entry> entries() {
    return IntStream.range(0, layers.size())
        .filter(i -> isActive(layers.get(i)))
        .mapToObj(i -> new Entry(layers.get(i), Optional.ofNullable(unknownFields.get(i))))
        .toList();
  }

  private void assignUnknownFields(
      Path file, TextFormat.ParseException failure, TextFormatParseInfoTree places) {
    String message = String.valueOf(failure.getMessage());
    Matcher unknown = UNKNOWN_FIELD.matcher(message);
    if (!unknown.find()) {
      String problem = message.lines().findFirst().orElse("").replace("oclvision.prototxt.", "");
      throw new BadFileException(
          file, "line " + problem.substring(0, Math.min(problem.length(), MAX_MESSAGE)), failure);
    }
    NavigableMap<Long, Integer> layerStarts = new TreeMap<>();
    for (String field : List.of("layer", "layers")) {
      for (TextFormatParseLocation start :
          places.getLocations(Prototxt.Net.getDescriptor().findFieldByName(field))) {
        layerStarts.put(position(start.getLine() + 1, start.getColumn() + 1), layerStarts.size());
      }
    }
    do {
      String owner = unknown.group(3);
      String problem = "line " + unknown.group(1) + " has the unknown field " + unknown.group(4);
      Map.Entry<Long, Integer> layer =
          layerStarts.floorEntry(
              position(Integer.parseInt(unknown.group(1)), Integer.parseInt(unknown.group(2))));
      if (layer == null || List.of("Net", "State").contains(owner)) {
        throw new BadFileException(file, problem, failure);
      }
      if (!owner.equals("Ignored")) {
        unknownFields.putIfAbsent(layer.getValue(), problem);
      }
    } while (unknown.find());
  }

  private static long position(int line, int column) {
    return (long) line << Integer.SIZE | column;
  }

  private static Prototxt.Layer upgrade(Prototxt.V1Layer old) {
    Prototxt.Layer.Builder layer = Prototxt.Layer.newBuilder();
    old.getAllFields()
        .forEach(
            (field, value) -> {
              FieldDescriptor same = layer.getDescriptorForType().findFieldByName(field.getName());
              if (same != null && same.getType() == field.getType()) {
                layer.setField(same, value);
              }
            });
    return layer.setType(CaffeLayers.fromV1(old.getType().name())).build();
  }

  private boolean isActive(Prototxt.Layer layer) {
    return layer.getIncludeCount() > 0
        ? layer.getIncludeList().stream().anyMatch(this::holds)
        : layer.getExcludeList().stream().noneMatch(this::holds);
  }

  private boolean holds(Prototxt.Rule rule) {
    Prototxt.State state = net.getState();
    return (!rule.hasPhase() || rule.getPhase() == Prototxt.Phase.TEST)
        && (!rule.hasMinLevel() || state.getLevel() >= rule.getMinLevel())
        && (!rule.hasMaxLevel() || state.getLevel() <= rule.getMaxLevel())
        && stages.containsAll(rule.getStageList())
        && rule.getNotStageList().stream().noneMatch(stages::contains);
  }
}
