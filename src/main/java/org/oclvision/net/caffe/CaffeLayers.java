package org.oclvision.net.caffe;

import static java.util.Map.entry;

import java.util.Map;
import java.util.function.Function;
import org.oclvision.net.graph.Activation;
import org.oclvision.net.graph.Activation.Kind;
import org.oclvision.net.graph.Formula;
import org.oclvision.net.graph.Layer;
import org.oclvision.net.graph.LayerException;

/** The kinds of layer, by Caffe's names. */
final class CaffeLayers {
  private static final Map<String, Function<Source, Layer>> KINDS =
      Map.ofEntries(
          entry("AbsVal", source -> Layer.of(x -> x.apply(Formula.ABS))),
          entry("BatchNorm", ArithmeticLayers::batchNorm),
          entry("Bias", ArithmeticLayers::bias),
          entry("BNLL", source -> Layer.of(x -> x.apply(Formula.SOFTPLUS))),
          entry("Clip", ArithmeticLayers::clip),
          entry("Concat", ShapingLayers::concat),
          entry("Convolution", FilterLayers::convolution),
          entry("Crop", ShapingLayers::crop),
          entry("Deconvolution", FilterLayers::deconvolution),
          entry("DepthwiseConvolution", FilterLayers::convolution),
          entry("DetectionOutput", SsdLayers::detectionOutput),
          entry("Dropout", source -> Layer.of(x -> x)),
          entry("Eltwise", ArithmeticLayers::eltwise),
          entry(
              "ELU",
              source ->
                  Layer.of(Activation.of(Kind.ELU, source.settings().getEluParam().getAlpha(), 0))),
          entry("Exp", ArithmeticLayers::exp),
          entry("Flatten", ShapingLayers::flatten),
          entry("InnerProduct", FilterLayers::innerProduct),
          entry("Interp", NeighbourLayers::interp),
          entry("Log", ArithmeticLayers::log),
          entry("LRN", NeighbourLayers::lrn),
          entry("Normalize", SsdLayers::normalize),
          entry("Permute", ShapingLayers::permute),
          entry("Pooling", FilterLayers::pooling),
          entry("Power", ArithmeticLayers::power),
          entry("PReLU", ArithmeticLayers::prelu),
          entry("PriorBox", SsdLayers::priorBox),
          entry("ReLU", ArithmeticLayers::relu),
          entry("ReLU6", source -> Layer.of(Activation.of(Kind.CLIP, 0, 6))),
          entry("Reshape", ShapingLayers::reshape),
          entry("Scale", ArithmeticLayers::scale),
          entry("ShuffleChannel", ShapingLayers::shuffleChannel),
          entry("Sigmoid", source -> Layer.of(Activation.of(Kind.SIGMOID))),
          entry("Slice", ShapingLayers::slice),
          entry("Softmax", NeighbourLayers::softmax),
          entry("Split", ShapingLayers::split),
          entry("Swish", ArithmeticLayers::swish),
          entry("TanH", source -> Layer.of(Activation.of(Kind.TANH))));

  private CaffeLayers() {}

  static Layer create(Source source) {
    Function<Source, Layer> kind = KINDS.get(source.settings().getType());
    if (kind == null) {
      throw LayerException.definition("this kind of layer is not supported");
    }
    return kind.apply(source);
  }

  /** INNER_PRODUCT becomes InnerProduct. A kind that is not supported keeps its name. */
  static String fromV1(String old) {
    String joined = old.replace("_", "");
    return joined.equals("SILENCE")
        ? "Silence"
        : KINDS.keySet().stream().filter(joined::equalsIgnoreCase).findFirst().orElse(old);
  }
}
