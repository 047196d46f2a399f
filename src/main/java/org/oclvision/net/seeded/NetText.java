package org.oclvision.net.seeded;

import java.util.List;
import java.util.stream.Collectors;

/** Writes a .prototxt. Each method adds a layer and returns its top, which is also its name. */
public final class NetText {
  private final StringBuilder text = new StringBuilder();

  /** Declares an input. */
  public String input(String name, List<Integer> shape) {
    String sizes = shape.stream().map(size -> " dim: " + size).collect(Collectors.joining());
    return layer(name, "Input", "input_param { shape {" + sizes + " } }", List.of());
  }

  /** {@code settings} is prototxt, such as {@code relu_param { negative_slope: 0.1 }}. */
  public String layer(String name, String kind, String settings, List<String> bottoms) {
    return layer(name, kind, settings, bottoms, List.of(name)).get(0);
  }

  /** For a layer with other tops. */
  public List<String> layer(
      String name, String kind, String settings, List<String> bottoms, List<String> tops) {
    text.append("layer { name: \"%s\" type: \"%s\"".formatted(name, kind));
    bottoms.forEach(bottom -> text.append(" bottom: \"").append(bottom).append('"'));
    tops.forEach(top -> text.append(" top: \"").append(top).append('"'));
    text.append(' ').append(settings).append(" }\n");
    return tops;
  }

  /** Applies a layer in place. */
  public String activate(String blob, String kind) {
    return layer(blob + "/" + kind, kind, "", List.of(blob), List.of(blob)).get(0);
  }

  /** With the padding that keeps the size at a stride of 1. */
  public String convolve(String name, String bottom, int outputs, int kernel) {
    return convolve(name, bottom, outputs, kernel, 1, 1, 1);
  }

  /** With the padding that keeps the size at a stride of 1. */
  public String convolve(
      String name, String bottom, int outputs, int kernel, int stride, int dilation, int groups) {
    String settings =
        "convolution_param { num_output: %s kernel_size: %s pad: %s stride: %s dilation: %s group: %s }"
            .formatted(outputs, kernel, kernel / 2 * dilation, stride, dilation, groups);
    return layer(name, "Convolution", settings, List.of(bottom));
  }

  public String join(String name, String... bottoms) {
    return layer(name, "Concat", "", List.of(bottoms));
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
