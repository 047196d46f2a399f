package org.oclvision.internal.storage;

import java.io.Reader;
import java.util.Iterator;
import java.util.Optional;
import java.util.regex.Pattern;
import org.oclvision.BadFileException;
import org.oclvision.internal.UserText;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** The YAML library's events, with its failures as ours and a limit on how far it looks ahead. */
final class YamlEvents {
  /** OpenCV's {@code %YAML:1.0} is not YAML. */
  private static final Pattern VERSION_LINE = Pattern.compile("(?m)^%YAML[: \\t].*");

  /** The library's time grows with the square of a value's length, divided by its buffer's. */
  private static final int MAX_VALUE_LENGTH = 1 << 20;

  private static final int BUFFER_LENGTH = 1 << 14;

  private final UserText text;
  private final Iterator<Event> events;
  private final YamlTabs tabs = new YamlTabs();
  private long lastEventAt;
  private int openBrackets;

  YamlEvents(UserText text) {
    this.text = text;
    text.replaceStart(VERSION_LINE.matcher(text.start()).replaceFirst(""));
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(FileStorage.MAX_BYTES)
            .setBufferSize(BUFFER_LENGTH)
            .build();
    this.events = new Parse(settings).parseReader(new Source()).iterator();
  }

  /** The last is a {@code StreamEndEvent}. */
  Event next() {
    lastEventAt = text.position();
    try {
      Event event = events.next();
      if (event instanceof NodeEvent) {
        refuseTabIndent(event.getStartMark());
      }
      if (event instanceof CollectionStartEvent start && start.isFlow()) {
        openBrackets++;
      } else if (event instanceof CollectionEndEvent && openBrackets > 0) {
        openBrackets--;
      }
      return event;
    } catch (MarkedYamlEngineException e) {
      refuseTabIndent(e.getProblemMark());
      int line = e.getProblemMark().map(Mark::getLine).orElse(0) + 1;
      throw new BadFileException(
          text.file(), "line " + line + ": malformed YAML: " + e.getProblem(), e);
    } catch (YamlEngineException | NumberFormatException e) {
      // The second is for an escape past the range of an int.
      throw new BadFileException(text.file(), "malformed YAML: " + e.getMessage(), e);
    }
  }

  /** How wide a tab is would decide what a block belongs to. */
  private void refuseTabIndent(Optional<Mark> place) {
    int line = place.map(Mark::getLine).orElse(0);
    if (openBrackets == 0 && tabs.indent(line)) {
      throw new BadFileException(
          text.file(), "line " + (line + 1) + ": malformed YAML: indent with spaces, not tabs");
    }
  }

  private final class Source extends Reader {
    @Override
    public int read(char[] target, int offset, int length) {
      if (text.position() - lastEventAt > MAX_VALUE_LENGTH + BUFFER_LENGTH) {
        throw new BadFileException(
            text.file(),
            "a value or a comment is longer than the limit of " + MAX_VALUE_LENGTH + " characters");
      }
      // The library needs room for the second half of a surrogate pair, and leaves none.
      int count = text.read(target, offset, Math.min(length, BUFFER_LENGTH));
      tabs.replaceIn(target, offset, offset + count);
      return count;
    }

    @Override
    public void close() {}
  }
}
