package org.oclvision.internal.storage;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.oclvision.BadFileException;
import org.oclvision.internal.UserText;

/** Builds a {@link StorageNode}'s value from XML: named children, {@code <_>} items, or text. */
final class XmlTree {
  private static final String ROOT = "opencv_storage";
  private static final String ITEM = "_";
  private static final String NO_DOCTYPE = "a DOCTYPE is not allowed";

  private final XMLStreamReader reader;
  private final TreeLimits limits;

  private XmlTree(XMLStreamReader reader, TreeLimits limits) {
    this.reader = reader;
    this.limits = limits;
  }

  static Object parse(UserText text, TreeLimits limits) {
    // The JDK's parser prints to standard error, or throws what it likes, while it skips one.
    if (text.start().contains("<!DOCTYPE")) {
      throw new BadFileException(text.file(), NO_DOCTYPE);
    }
    text.replaceStart(text.start().stripLeading());
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    try {
      return new XmlTree(factory.createXMLStreamReader(text), limits).document();
    } catch (XMLStreamException e) {
      // The JDK's message starts with a line that repeats the position.
      String problem = String.valueOf(e.getMessage()).replaceFirst("(?s).*?Message: ", "");
      String where =
          e.getLocation() == null ? "" : "line " + e.getLocation().getLineNumber() + ": ";
      throw new BadFileException(text.file(), where + "malformed XML: " + problem, e);
    }
  }

  private Object document() throws XMLStreamException {
    Object root = "";
    while (reader.hasNext()) {
      int event = reader.next();
      if (event == XMLStreamConstants.DTD) {
        throw limits.error(line(), NO_DOCTYPE);
      }
      if (event == XMLStreamConstants.START_ELEMENT) {
        if (!reader.getLocalName().equals(ROOT)) {
          throw limits.error(
              line(), "expected <" + ROOT + ">, found " + Words.quote(reader.getLocalName()));
        }
        root = element(0);
      }
    }
    return root;
  }

  private Object element(int depth) throws XMLStreamException {
    limits.countEntry(depth);
    int line = line();
    if ("binary".equals(reader.getAttributeValue(null, "type_id"))) {
      throw limits.base64(line);
    }
    Map<String, Object> entries = new LinkedHashMap<>();
    List<Object> items = new ArrayList<>();
    StringBuilder characters = new StringBuilder();
    while (reader.next() != XMLStreamConstants.END_ELEMENT) {
      if (reader.isCharacters()) {
        characters.append(
            reader.getTextCharacters(), reader.getTextStart(), reader.getTextLength());
      } else if (reader.isStartElement() && reader.getLocalName().equals(ITEM)) {
        items.add(element(depth + 1));
      } else if (reader.isStartElement()) {
        int childLine = line();
        limits.putOnce(entries, reader.getLocalName(), element(depth + 1), childLine);
      }
    }
    String text = characters.toString().strip();
    if (entries.isEmpty() && items.isEmpty()) {
      if (text.startsWith("$base64$")) {
        throw limits.base64(line);
      }
      boolean quoted = text.startsWith("\"") && text.indexOf('"', 1) == text.length() - 1;
      return quoted ? text.substring(1, text.length() - 1) : text;
    }
    if (!text.isEmpty() || (!entries.isEmpty() && !items.isEmpty())) {
      throw limits.error(
          line, "<" + reader.getLocalName() + "> mixes text, items or named entries");
    }
    return items.isEmpty() ? entries : items;
  }

  private int line() {
    return reader.getLocation().getLineNumber();
  }
}
