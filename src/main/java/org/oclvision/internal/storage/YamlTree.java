package org.oclvision.internal.storage;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.oclvision.internal.UserText;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;

/**
 * Builds a {@link StorageNode}'s value from YAML events. The library's own tree would take hundreds
 * of bytes for each of a detector's millions of numbers.
 */
final class YamlTree {
  private final YamlEvents events;
  private final TreeLimits limits;
  private final Map<Anchor, Object> anchors = new HashMap<>();

  private YamlTree(UserText text, TreeLimits limits) {
    this.events = new YamlEvents(text);
    this.limits = limits;
  }

  static Object parse(UserText text, TreeLimits limits) {
    return new YamlTree(text, limits).documents();
  }

  /** Appending to a FileStorage starts a new document, whose entries join the earlier ones. */
  private Object documents() {
    Map<String, Object> entries = new LinkedHashMap<>();
    for (Event event = events.next(); !(event instanceof StreamEndEvent); event = events.next()) {
      if (event instanceof MappingStartEvent start) {
        readMap(start, entries, 0);
      } else if (event instanceof NodeEvent) {
        Object other = value(event, 0);
        if (!other.equals("")) {
          return other;
        }
      }
    }
    return entries.isEmpty() ? "" : entries;
  }

  private Object value(Event event, int depth) {
    limits.countEntry(depth);
    if (event instanceof AliasEvent alias) {
      Object target = anchors.get(alias.getAlias());
      if (target == null) {
        throw limits.error(line(event), "the alias *" + alias.getAlias() + " has no anchor");
      }
      limits.countRepeated(target, depth);
      return target;
    }
    Object value;
    if (event instanceof ScalarEvent scalar) {
      if (scalar.getTag().orElse("").endsWith(":binary")) {
        throw limits.base64(line(event));
      }
      value = scalar.getValue();
    } else if (event instanceof MappingStartEvent start) {
      value = readMap(start, new LinkedHashMap<>(), depth);
    } else {
      value = readList(depth);
    }
    ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor, value));
    return value;
  }

  private Map<String, Object> readMap(MappingStartEvent start, Map<String, Object> map, int depth) {
    for (Event event = events.next(); event instanceof NodeEvent; event = events.next()) {
      if (!(event instanceof ScalarEvent scalar)) {
        throw limits.error(line(event), "a key must be a name");
      }
      String key = scalar.getValue();
      Object value = value(events.next(), depth + 1);
      int colon = key.indexOf(':');
      if (start.isFlow() && colon > 0 && value.equals("")) {
        // OpenCV writes { iterations:100 }, which to YAML is a key without a value.
        value = key.substring(colon + 1);
        key = key.substring(0, colon);
      }
      limits.putOnce(map, key, value, line(event));
    }
    return map;
  }

  private Object readList(int depth) {
    StringBuilder words = new StringBuilder();
    Event event = events.next();
    for (; event instanceof ScalarEvent scalar && isWord(scalar); event = events.next()) {
      words.append(words.isEmpty() ? "" : " ").append(scalar.getValue());
    }
    if (!(event instanceof NodeEvent)) {
      return words.toString();
    }
    List<Object> items = limits.itemsOf(words.toString(), depth + 1);
    for (; event instanceof NodeEvent; event = events.next()) {
      items.add(value(event, depth + 1));
    }
    return items;
  }

  private static boolean isWord(ScalarEvent scalar) {
    return scalar.getAnchor().isEmpty() && Words.count(scalar.getValue()) == 1;
  }

  private static int line(Event event) {
    return event.getStartMark().map(Mark::getLine).orElse(0) + 1;
  }
}
