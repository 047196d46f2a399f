package org.oclvision.hog;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.oclvision.BadFileException;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.internal.UserText;
import org.oclvision.internal.storage.FileStorage;
import org.oclvision.internal.storage.StorageNode;

/** What a detector file holds: a whole model, or coefficients that still need a geometry. */
sealed interface DetectorFile {
  /** XML, or a colon outside a comment, which no list of numbers has. */
  Pattern STRUCTURED = Pattern.compile("(?m)^[^#:<\\r\\n]*+[:<]");

  /** Tells the formats apart by their contents. */
  static DetectorFile read(Path file) {
    try (UserText text = UserText.open(file, FileStorage.MAX_BYTES)) {
      return STRUCTURED.matcher(text.start()).find()
          ? firstIn(file, FileStorage.parse(text))
          : new Coefficients(file, FloatListFormat.parse(text), true);
    }
  }

  private static DetectorFile firstIn(Path file, StorageNode root) {
    for (String key : root.keys()) {
      StorageNode node = root.get(key);
      if (HogDescriptorFormat.matches(node)) {
        return new Complete(file, HogDescriptorFormat.parse(node));
      }
      if (SvmFormat.matches(node)) {
        return new Coefficients(file, SvmFormat.parse(node), false);
      }
    }
    throw root.error("it holds neither a HOGDescriptor (winSize) nor an OpenCV SVM (svmType)");
  }

  HogModel model();

  HogModel model(Extent window);

  HogModel model(HogGeometry geometry);

  /** A file that records its geometry, which the caller's may repeat but not contradict. */
  record Complete(Path file, HogModel model) implements DetectorFile {
    @Override
    public HogModel model(Extent window) {
      requireNone(difference("window", model.geometry().window(), window));
      return model;
    }

    @Override
    public HogModel model(HogGeometry given) {
      HogGeometry own = model.geometry();
      requireNone(
          difference("window", own.window(), given.window())
              + difference("block", own.block(), given.block())
              + difference("block stride", own.blockStride(), given.blockStride())
              + difference("cell", own.cell(), given.cell())
              + difference("bins", own.bins(), given.bins())
              + difference("signed gradients", own.signedGradients(), given.signedGradients())
              + difference("gamma", own.gamma(), given.gamma())
              // Files often hold a float's digits: 0.2 as 0.20000000298.
              + difference("sigma", (float) own.sigma(), (float) given.sigma())
              + difference("clip", (float) own.clip(), (float) given.clip()));
      return model;
    }

    private static String difference(String name, Object own, Object given) {
      return own.equals(given) ? "" : "; " + name + " is " + own + ", not " + given;
    }

    private void requireNone(String differences) {
      if (!differences.isEmpty()) {
        throw new BadFileException(file, "the file records another geometry" + differences);
      }
    }
  }

  /** Weights and a bias. Their number does not settle the window: 64x128 and 128x64 both fit. */
  final class Coefficients implements DetectorFile {
    private static final int SUGGESTIONS = 4;

    private final Path file;
    private final float[] values;
    private final boolean biasIsOptional;

    private Coefficients(Path file, float[] values, boolean biasIsOptional) {
      this.file = file;
      this.values = values;
      this.biasIsOptional = biasIsOptional;
    }

    @Override
    public HogModel model() {
      throw new BadFileException(
          file,
          "the file records no window size or gamma, so give those used in training (on the command line, --window and --[no-]gamma); "
              + fit());
    }

    @Override
    public HogModel model(Extent window) {
      return model(HogGeometry.builder().window(window.width(), window.height()).build());
    }

    @Override
    public HogModel model(HogGeometry geometry) {
      if (!fits(geometry.descriptorLength())) {
        throw new BadFileException(
            file,
            "a %s window with this geometry takes %s weights; %s"
                .formatted(geometry.window(), geometry.descriptorLength(), fit()));
      }
      try {
        return HogModel.of(geometry, values);
      } catch (IllegalArgumentException e) {
        throw new BadFileException(file, String.valueOf(e.getMessage()), e);
      }
    }

    private boolean fits(int weights) {
      return values.length == weights + 1 || (biasIsOptional && values.length == weights);
    }

    /** Names the squarest windows that fit with the default blocks, upright ones first. */
    private String fit() {
      HogGeometry usual = HogGeometry.builder().build();
      int blocks = values.length / usual.blockLength();
      List<Extent> windows = new ArrayList<>();
      for (int across = 1; across <= blocks && fits(blocks * usual.blockLength()); across++) {
        if (blocks % across == 0) {
          windows.add(
              new Extent(
                  usual.block().width() + (across - 1) * usual.blockStride().width(),
                  usual.block().height() + (blocks / across - 1) * usual.blockStride().height()));
        }
      }
      String sizes =
          windows.stream()
              .sorted(Comparator.comparingInt(size -> Math.abs(size.width() - size.height())))
              .limit(SUGGESTIONS)
              .map(Extent::toString)
              .collect(Collectors.joining(", "));
      String count = biasIsOptional ? values.length + " values" : (values.length - 1) + " weights";
      return "with the default blocks, the file's %s fit %s%s"
          .formatted(
              count,
              windows.isEmpty() ? "no window" : sizes,
              windows.size() > SUGGESTIONS ? ", ..." : "");
    }
  }
}
