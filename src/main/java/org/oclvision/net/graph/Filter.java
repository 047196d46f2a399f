package org.oclvision.net.graph;

import org.jspecify.annotations.Nullable;

/**
 * A convolution's weights and bias, with all that was folded into them. Filters with equal contents
 * are equal, and cheap to hash, so a filter serves in the key of its packed weights.
 *
 * @param stored [out, in / groups, height, width]; if {@code inputsFirst}, [in, out / groups, ...]
 * @param scale for each output channel, not yet applied to {@code stored}
 */
public record Filter(
    Constant stored, int groups, boolean inputsFirst, @Nullable Constant scale, Constant bias) {

  /** Checks the weights' shape. Without a bias it is zero. */
  public static Filter of(
      Constant stored, long groups, boolean inputsFirst, @Nullable Constant bias) {
    Shape shape = stored.shape();
    if (shape.rank() != 4 || shape.count() == 0 || groups < 1 || shape.size(0) % groups != 0) {
      throw LayerException.weights("weights of " + shape + " do not make " + groups + " groups");
    }
    Shape outputs = Shape.of(inputsFirst ? shape.size(1) * groups : shape.size(0));
    if (bias != null && bias.count() != outputs.count()) {
      throw LayerException.weights(
          "a bias of " + bias.shape() + " does not fit " + outputs + " output channels");
    }
    Constant sums = bias == null ? Constant.generate(outputs, i -> 0) : bias.reshape(outputs);
    // Whole numbers are converted once, here.
    return new Filter(Constant.of(shape, stored.floats()), (int) groups, inputsFirst, null, sums);
  }

  public int outputs() {
    return bias.count();
  }

  public int inputs() {
    return inputsFirst ? stored.shape().size(0) : stored.shape().size(1) * groups;
  }

  /** Whether each channel has a filter of its own and meets no other. */
  public boolean isDepthwise() {
    return groups > 1 && groups == inputs() && groups == outputs();
  }

  public int taps() {
    return stored.shape().count(2, 4);
  }

  public int weightsPerOutput() {
    return inputs() / groups * taps();
  }

  /** One output channel's [in / groups, height, width], scaled, to the start of an array. */
  public void copyWeights(int output, float[] target) {
    float[] source = stored.floats();
    int count = weightsPerOutput();
    if (inputsFirst) {
      int taps = taps();
      int groupOutputs = outputs() / groups;
      int first = output / groupOutputs * groupOutputs * count + output % groupOutputs * taps;
      for (int at = 0; at < count; at += taps) {
        System.arraycopy(source, first + at * groupOutputs, target, at, taps);
      }
    } else {
      System.arraycopy(source, output * count, target, 0, count);
    }
    if (scale != null) {
      float factor = scale.get(output);
      for (int i = 0; i < count; i++) {
        target[i] *= factor;
      }
    }
  }

  /** The filter whose results are this one's, scaled and shifted. */
  public Filter followedBy(Affine affine) {
    Affine both = new Affine(scale == null ? Constant.scalar(1) : scale, bias).followedBy(affine);
    Constant factors = Constant.generate(bias.shape(), both.scale()::forChannel);
    return new Filter(stored, groups, inputsFirst, factors, both.shift().reshape(bias.shape()));
  }
}
