package org.oclvision.cli.bench;

import static org.oclvision.cli.support.Units.rounded;

import java.io.StringWriter;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.oclvision.internal.Printable;

/** Draws each section's medians as bars, on a linear scale of its own that starts at zero. */
final class BarChart {
  private static final int MARGIN = 20;
  private static final int LINE = 24;
  private static final int CHARACTER_WIDTH = 8;
  private static final int LONGEST_BAR = 440;
  private static final int FIGURES_WIDTH = 150;
  private static final String INK = "#1f2328";
  private static final String FAINT_INK = "#59636e";

  private final XMLStreamWriter xml;
  private final int barsLeft;
  private int baseline = MARGIN;

  private BarChart(XMLStreamWriter xml, int barsLeft) {
    this.xml = xml;
    this.barsLeft = barsLeft;
  }

  static String svg(List<Section> sections) {
    int longestLabel =
        sections.stream()
            .flatMap(section -> section.rows().stream())
            .mapToInt(row -> row.label().length())
            .max()
            .orElse(0);
    StringWriter text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      new BarChart(xml, 2 * MARGIN + longestLabel * CHARACTER_WIDTH).draw(sections);
      xml.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return text + "\n";
  }

  private void draw(List<Section> sections) throws XMLStreamException {
    int lines = sections.stream().mapToInt(s -> 3 + s.rows().size() + s.absent().size()).sum();
    xml.writeStartElement("svg");
    xml.writeDefaultNamespace("http://www.w3.org/2000/svg");
    attributes("width", barsLeft + LONGEST_BAR + FIGURES_WIDTH, "height", MARGIN + lines * LINE);
    attributes("font-family", "sans-serif", "font-size", 13);
    xml.writeEmptyElement("rect");
    attributes("width", "100%", "height", "100%", "fill", "white");
    for (Section section : sections) {
      draw(section);
    }
    xml.writeEndElement();
  }

  private void draw(Section section) throws XMLStreamException {
    baseline += LINE / 2;
    line(section.title(), "fill", INK, "font-weight", "bold");
    line("Device " + section.device() + ". Medians; shorter is faster.", "fill", FAINT_INK);
    double slowest =
        section.rows().stream().mapToDouble(row -> row.time().medianMs()).max().orElse(0);
    for (Section.Row row : section.rows()) {
      double median = row.time().medianMs();
      long length = Math.max(1, Math.round(LONGEST_BAR * median / slowest));
      xml.writeEmptyElement("rect");
      attributes("x", barsLeft, "y", baseline - 13, "width", length, "height", 17);
      attributes("fill", row.ours() ? "#0969da" : "#afb8c1");
      String figures = rounded(median) + " ms (" + rounded(row.ratio()) + "x)";
      text(barsLeft + length + 8, figures, "fill", INK);
      line(row.label(), "fill", INK);
    }
    for (String backEnd : section.absent().keySet()) {
      line(backEnd + " is absent", "fill", FAINT_INK);
    }
    baseline += LINE / 2;
  }

  private void line(String words, Object... style) throws XMLStreamException {
    text(MARGIN, words, style);
    baseline += LINE;
  }

  private void text(long x, String words, Object... style) throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement("text");
    attributes("x", x, "y", baseline);
    attributes(style);
    // XML has no way to write control characters, which a file's name may hold.
    xml.writeCharacters(Printable.of(words));
    xml.writeEndElement();
  }

  private void attributes(Object... namesAndValues) throws XMLStreamException {
    for (int i = 0; i < namesAndValues.length; i += 2) {
      xml.writeAttribute(namesAndValues[i].toString(), namesAndValues[i + 1].toString());
    }
  }
}
