package org.oclvision.net.caffe;

import static org.oclvision.net.graph.LayerException.require;

import java.util.ArrayList;
import java.util.List;
import org.oclvision.net.graph.Affine;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Detection;
import org.oclvision.net.graph.Formula;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.Operation.Reduce;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Value;
import org.oclvision.net.schema.Prototxt;

/** The layers that the SSD detector added to Caffe. */
final class SsdLayers {
  private static final int CORNERS = 4;
  private static final float DEFAULT_VARIANCE = 0.1f;
  private static final double SAME_RATIO = 1e-6;
  private static final int MAX_PRIORS_PER_CELL = 256;

  private SsdLayers() {}

  static Layer normalize(Source source) {
    Prototxt.Normalize given = source.settings().getNormParam();
    return Layer.of(
        x -> {
          Shape factors = given.getChannelShared() ? Shape.of() : ArithmeticLayers.channels(x);
          Value squares = x.reduce(x.shape().axis(1), Reduce.Kind.SQUARES);
          for (int axis = 2; given.getAcrossSpatial() && axis < x.shape().rank(); axis++) {
            squares = squares.reduce(axis, Reduce.Kind.SUM);
          }
          Value length = squares.combine(Formula.ADD, given.getEps()).apply(Formula.SQRT);
          return x.combine(Formula.DIVIDE, length)
              .map(new Affine(source.blobs(factors).get(0), Constant.scalar(0)));
        });
  }

  /** Priors depend on sizes alone, so they are constants of a plan. */
  static Layer priorBox(Source source) {
    Prototxt.PriorBox given = source.settings().getPriorBoxParam();
    List<double[]> sizes = boxSizes(given);
    List<Float> variances =
        given.getVarianceCount() == 0 ? List.of(DEFAULT_VARIANCE) : given.getVarianceList();
    require(variances.size() == 1 || variances.size() == CORNERS, "it takes 1 or 4 variances");
    return Layer.of(
        2,
        2,
        inputs -> {
          Shape map = inputs.get(0).requireImage().shape();
          Shape image = inputs.get(1).requireImage().shape();
          double[] extent = {
            firstPositive(given.getImgW(), given.getImgSize(), image.size(3)),
            firstPositive(given.getImgH(), given.getImgSize(), image.size(2))
          };
          double[] step = {
            firstPositive(given.getStepW(), given.getStep(), extent[0] / map.size(3)),
            firstPositive(given.getStepH(), given.getStep(), extent[1] / map.size(2))
          };
          Shape shape = Shape.of(1, 2, (long) map.count(2, 4) * sizes.size() * CORNERS);
          return Value.of(
              Constant.generate(
                  shape,
                  i -> {
                    if (i >= shape.size(2)) {
                      return variances.get(i % variances.size());
                    }
                    int axis = i % 2;
                    int cell = i / CORNERS / sizes.size();
                    int position = axis == 0 ? cell % map.size(3) : cell / map.size(3);
                    double radius = sizes.get(i / CORNERS % sizes.size())[axis] / 2;
                    double center = (position + given.getOffset()) * step[axis];
                    double corner = (center + (i % CORNERS < 2 ? -radius : radius)) / extent[axis];
                    return given.getClip() ? Math.max(0, Math.min(1, corner)) : corner;
                  }));
        });
  }

  private static double firstPositive(double own, double common, double otherwise) {
    return own > 0 ? own : common > 0 ? common : otherwise;
  }

  /** The width and height of each prior of a cell. */
  private static List<double[]> boxSizes(Prototxt.PriorBox given) {
    require(given.getMinSizeCount() > 0, "it needs a min_size");
    require(
        given.getMaxSizeCount() == 0 || given.getMaxSizeCount() == given.getMinSizeCount(),
        "it needs one max_size for each min_size, or none");
    require(
        (given.getAspectRatioCount() + 1L) * given.getMinSizeCount() <= MAX_PRIORS_PER_CELL,
        "its sizes times its aspect ratios pass the limit of " + MAX_PRIORS_PER_CELL);
    List<Double> ratios = new ArrayList<>(List.of(1.0));
    for (float ratio : given.getAspectRatioList()) {
      require(ratio > 0, "its aspect ratios must be positive");
      if (ratios.stream().noneMatch(known -> Math.abs(known - ratio) < SAME_RATIO)) {
        ratios.addAll(
            given.getFlip() ? List.of((double) ratio, 1.0 / ratio) : List.of((double) ratio));
      }
    }
    List<double[]> sizes = new ArrayList<>();
    for (int i = 0; i < given.getMinSizeCount(); i++) {
      double least = given.getMinSize(i);
      sizes.add(new double[] {least, least});
      if (given.getMaxSizeCount() > 0) {
        double between = Math.sqrt(least * given.getMaxSize(i));
        sizes.add(new double[] {between, between});
      }
      for (double ratio : ratios.subList(1, ratios.size())) {
        sizes.add(new double[] {least * Math.sqrt(ratio), least / Math.sqrt(ratio)});
      }
    }
    return sizes;
  }

  static Layer detectionOutput(Source source) {
    Prototxt.DetectionOutput given = source.settings().getDetectionOutputParam();
    Prototxt.DetectionOutput.Suppression suppression = given.getNmsParam();
    require(given.getNumClasses() > 0, "its num_classes must be positive");
    require(
        given.getKeepTopK() != 0 && suppression.getTopK() != 0,
        "its top_k and keep_top_k must be positive, or -1 for all");
    require(suppression.getEta() > 0 && suppression.getEta() <= 1, "its eta must be in (0, 1]");
    return Layer.of(
        3,
        3,
        inputs -> {
          Detection detection = describe(given, priorCount(given, inputs));
          long rows = (long) inputs.get(0).shape().size(0) * detection.kept();
          return new Value(Shape.of(1, 1, rows, Detection.ROW), detection, inputs);
        });
  }

  private static int priorCount(Prototxt.DetectionOutput given, List<Value> inputs) {
    Shape offsets = inputs.get(0).shape();
    Shape scores = inputs.get(1).shape();
    Shape priors = inputs.get(2).shape();
    require(
        offsets.rank() > 0 && priors.rank() >= 3 && priors.size(1) == 2,
        "its third bottom must be priors, not " + priors);
    int count = priors.count(2, priors.rank()) / CORNERS;
    long classes = given.getNumClasses();
    long boxes = (long) offsets.size(0) * count;
    if (offsets.count() != boxes * CORNERS * (given.getShareLocation() ? 1 : classes)
        || scores.count() != boxes * classes) {
      throw LayerException.size(
          "offsets of %s and scores of %s do not fit %s priors and %s classes"
              .formatted(offsets, scores, count, classes));
    }
    return count;
  }

  private static Detection describe(Prototxt.DetectionOutput given, int priors) {
    Prototxt.DetectionOutput.Suppression suppression = given.getNmsParam();
    int candidates = suppression.getTopK() < 0 ? priors : Math.min(priors, suppression.getTopK());
    return new Detection(
        priors,
        given.getNumClasses(),
        given.getBackgroundLabelId(),
        given.getShareLocation(),
        Detection.Coding.valueOf(given.getCodeType().name()),
        !given.getVarianceEncodedInTarget(),
        given.getClip(),
        candidates,
        given.getKeepTopK() < 0 ? candidates * given.getNumClasses() : given.getKeepTopK(),
        given.getConfidenceThreshold(),
        suppression.getNmsThreshold(),
        suppression.getEta());
  }
}
