package org.oclvision.hog;

import java.util.List;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.internal.storage.StorageNode;

/** What OpenCV's {@code HOGDescriptor.save} writes. */
final class HogDescriptorFormat {
  private HogDescriptorFormat() {}

  static boolean matches(StorageNode node) {
    return node.has("winSize") || node.has("SVMDetector");
  }

  static HogModel parse(StorageNode node) {
    requireOnly(node, "derivAperture", 1);
    requireOnly(node, "histogramNormType", 0);
    int levels = node.find("nlevels").map(StorageNode::integer).orElse(HogModel.DEFAULT_LEVELS);
    if (levels < 1) {
      throw node.get("nlevels").error("expected 1 or more, found " + levels);
    }
    if (!node.has("SVMDetector")) {
      throw node.error("'SVMDetector' is missing: it was saved before setSVMDetector was called");
    }
    try {
      HogGeometry geometry = geometry(node);
      float[] coefficients = HogModel.toFloats(node.get("SVMDetector").numbers());
      return HogModel.of(geometry, coefficients, levels);
    } catch (IllegalArgumentException e) {
      throw node.error(String.valueOf(e.getMessage()));
    }
  }

  private static HogGeometry geometry(StorageNode node) {
    Extent window = extent(node.get("winSize"));
    Extent block = extent(node.get("blockSize"));
    Extent stride = extent(node.get("blockStride"));
    Extent cell = extent(node.get("cellSize"));
    return HogGeometry.builder()
        .window(window.width(), window.height())
        .block(block.width(), block.height())
        .blockStride(stride.width(), stride.height())
        .cell(cell.width(), cell.height())
        .bins(node.get("nbins").integer())
        .sigma(node.get("winSigma").number())
        .clip(node.get("L2HysThreshold").number())
        .gamma(flag(node.get("gammaCorrection")))
        .signedGradients(node.find("signedGradient").map(HogDescriptorFormat::flag).orElse(false))
        .build();
  }

  private static Extent extent(StorageNode node) {
    List<StorageNode> sides = node.items();
    if (sides.size() != 2 || sides.get(0).integer() < 1 || sides.get(1).integer() < 1) {
      throw node.error("expected a positive width and height");
    }
    return new Extent(sides.get(0).integer(), sides.get(1).integer());
  }

  /** OpenCV writes 0 and 1; people and other YAML writers also use words. */
  private static boolean flag(StorageNode node) {
    if (node.text().equalsIgnoreCase("true") || node.text().equalsIgnoreCase("false")) {
      return Boolean.parseBoolean(node.text());
    }
    if (node.integer() != 0 && node.integer() != 1) {
      throw node.error("expected 0 or 1, found " + node.integer());
    }
    return node.integer() == 1;
  }

  private static void requireOnly(StorageNode node, String key, int only) {
    int value = node.find(key).map(StorageNode::integer).orElse(only);
    if (value != only) {
      throw node.get(key)
          .error(value + " would have no effect, here or in OpenCV; set it to " + only);
    }
  }
}
