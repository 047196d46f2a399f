package org.oclvision.net.onnx;

import static org.oclvision.net.graph.LayerException.require;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.Taps;
import org.oclvision.net.graph.Value;

/**
 * ONNX's Resize and Upsample.
 *
 * @param legacy whether the scales are the second input, and corners have the old rules
 */
record Resizing(
    boolean legacy,
    String mode,
    String coordinates,
    String rounding,
    float cubicParameter,
    Optional<Constant> namedScales,
    Optional<Constant> axes) {

  static Layer create(Node node) {
    boolean legacy = node.opset() < 11 || node.operator().equals("Upsample");
    String mode = node.choice("mode", "nearest", "linear", "bilinear", "cubic");
    node.choice("keep_aspect_ratio_policy", "stretch");
    // It serves only tf_crop_and_resize.
    node.ignore("extrapolation_value");
    require(!node.flag("antialias", false), "antialias is not supported");
    // Only a cubic gives other results when what lies outside is left out.
    require(
        !node.flag("exclude_outside", false) || !mode.equals("cubic"),
        "exclude_outside is not supported");
    Resizing resizing =
        new Resizing(
            legacy,
            mode,
            legacy
                ? "asymmetric"
                : node.choice(
                    "coordinate_transformation_mode",
                    "half_pixel",
                    "half_pixel_symmetric",
                    "pytorch_half_pixel",
                    "tf_half_pixel_for_nn",
                    "align_corners",
                    "asymmetric"),
            legacy
                ? "floor"
                : node.choice(
                    "nearest_mode", "round_prefer_floor", "round_prefer_ceil", "floor", "ceil"),
            node.number("cubic_coeff_a", -0.75f),
            node.numbers("scales"),
            node.integers("axes"));
    return node.layer(legacy ? 2 : 4, resizing::apply);
  }

  private Value apply(Inputs inputs) {
    Value x = inputs.get(0);
    List<Integer> resized = Axes.namedOrAll(x.shape(), axes);
    Optional<Constant> sizes = inputs.constant(3, "sizes");
    Constant given = sizes.orElseGet(() -> inputs.required(namedScales, legacy ? 1 : 2, "scales"));
    Axes.sized(given, resized.size(), "scales or sizes");
    Map<Integer, Taps> taps = new HashMap<>();
    for (int i = 0; i < resized.size(); i++) {
      int size = x.shape().size(resized.get(i));
      long positions = sizes.isPresent() ? given.getLong(i) : (long) (size * given.get(i));
      double scale = sizes.isPresent() ? (double) positions / size : given.get(i);
      if (scale != 1) {
        require(size > 0, "its input is empty");
        taps.put(resized.get(i), taps(size, positions, scale));
      }
    }
    return x.resample(taps, 0);
  }

  private Taps taps(int size, long positions, double scale) {
    IntToDoubleFunction coordinate = coordinate(size, positions, scale);
    return switch (mode) {
      case "nearest" ->
          Taps.selecting(
              positions,
              // As a float, a coordinate that should be whole or a half is exactly so.
              i ->
                  (int)
                      Math.max(0, Math.min(size - 1, round((float) coordinate.applyAsDouble(i)))));
      case "cubic" -> Taps.cubic(size, positions, coordinate, cubicParameter);
      default -> Taps.linear(size, positions, coordinate);
    };
  }

  private IntToDoubleFunction coordinate(int size, long positions, double scale) {
    return switch (coordinates) {
      case "asymmetric" -> i -> i / scale;
      case "align_corners" -> Taps.aligningCorners(size, positions);
      case "tf_half_pixel_for_nn" -> i -> (i + 0.5) / scale;
      case "pytorch_half_pixel" -> i -> positions == 1 ? 0 : (i + 0.5) / scale - 0.5;
      case "half_pixel_symmetric" ->
          i -> (size - (double) positions / scale) / 2 + (i + 0.5) / scale - 0.5;
      default -> i -> (i + 0.5) / scale - 0.5;
    };
  }

  private double round(double coordinate) {
    return switch (rounding) {
      case "floor" -> Math.floor(coordinate);
      case "ceil" -> Math.ceil(coordinate);
      case "round_prefer_ceil" -> Math.floor(coordinate + 0.5);
      default -> Math.ceil(coordinate - 0.5);
    };
  }
}
