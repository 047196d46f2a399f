package org.oclvision.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.testng.annotations.Test;

/** What OpenCV lacks or gets wrong, with results worked out from ONNX's specification. */
public class OnnxOperatorsTest {
  private static final String X = "x";

  private static Tensor run(int opset, Tensor input, Function<OnnxModel, String> layers) {
    OnnxModel net = new OnnxModel(opset);
    net.input(X, input.shape());
    return net.write(List.of(layers.apply(net))).run(input);
  }

  private static void expect(Tensor found, List<Integer> shape, float... values) {
    assertThat(found.shape()).isEqualTo(shape);
    assertThat(found.values()).containsExactly(values, within(1e-5f));
  }

  @Test
  public void slicesRunBackwardsAndClampTheirEnds() {
    expect(
        run(
            13,
            Tensor.counting(2, 5),
            net ->
                net.node(
                    "Slice",
                    X,
                    net.integers(100),
                    net.integers(Long.MIN_VALUE),
                    net.integers(-1),
                    net.integers(-2))),
        List.of(2, 3),
        5,
        3,
        1,
        10,
        8,
        6);
    expect(
        run(
            9,
            Tensor.counting(2, 5),
            net -> net.node("Slice", Map.of("starts", List.of(1, -2), "ends", List.of(9, 9)), X)),
        List.of(1, 2),
        9,
        10);
  }

  @Test
  public void padsWrapReflectAndCrop() {
    Map<String, float[]> expected =
        Map.of(
            "wrap", new float[] {2, 3, 1, 2, 3, 1},
            "reflect", new float[] {3, 2, 1, 2, 3, 2},
            "edge", new float[] {1, 1, 1, 2, 3, 3},
            "constant", new float[] {0, 0, 1, 2, 3, 0});
    expected.forEach(
        (mode, values) ->
            expect(
                run(
                    19,
                    Tensor.counting(2, 3),
                    net -> net.node("Pad", Map.of("mode", mode), X, net.integers(0, 2, -1, 1))),
                List.of(1, 6),
                values));
  }

  @Test
  public void gatherTileAndExpandRepeatElements() {
    expect(
        run(
            13,
            Tensor.counting(2, 3),
            net -> net.node("Gather", Map.of("axis", 1), X, net.integers(-1, 0, 2))),
        List.of(2, 3),
        3,
        1,
        3,
        6,
        4,
        6);
    expect(
        run(13, Tensor.counting(2, 2), net -> net.node("Tile", X, net.integers(1, 2))),
        List.of(2, 4),
        1,
        2,
        1,
        2,
        3,
        4,
        3,
        4);
    expect(
        run(13, Tensor.counting(2, 1), net -> net.node("Expand", X, net.integers(1, 1, 2))),
        List.of(1, 2, 2),
        1,
        1,
        2,
        2);
  }

  @Test
  public void shapeArithmeticFollowsTheInput() {
    OnnxModel net = new OnnxModel(13);
    net.input(X, List.of(-1, -1));
    String width = net.node("Squeeze", net.node("Gather", net.node("Shape", X), net.integers(1)));
    String half = net.node("Div", width, net.node("Squeeze", net.integers(2)));
    String ramp =
        net.node("Range", net.node("Sub", half, half), width, net.node("Div", half, half));
    String marked = net.node("Where", net.node("Equal", ramp, half), net.node("Neg", ramp), ramp);
    String zeros = net.node("ConstantOfShape", net.node("Unsqueeze", width, net.integers(0)));
    String terms = net.node("Add", net.node("Cast", Map.of("to", OnnxModel.FLOAT), marked), zeros);
    ModelFile model = net.write(List.of(net.node("Mul", X, terms)));
    expect(model.run(Tensor.counting(1, 3)), List.of(1, 3), 0, -2, 6);
    expect(model.run(Tensor.counting(1, 5)), List.of(1, 5), 0, 2, -6, 12, 20);
  }

  @Test
  public void softmaxFlattensBeforeOpset13() {
    Tensor zeros = Tensor.of(new float[4], 1, 2, 2);
    Function<OnnxModel, String> softmax = net -> net.node("Softmax", Map.of("axis", 1), X);
    expect(run(12, zeros, softmax), zeros.shape(), 0.25f, 0.25f, 0.25f, 0.25f);
    expect(run(13, zeros, softmax), zeros.shape(), 0.5f, 0.5f, 0.5f, 0.5f);
    Tensor extreme = Tensor.of(new float[] {1000, 0, -1000, 1000}, 1, 4);
    expect(run(13, extreme, softmax), extreme.shape(), 0.5f, 0, 0, 0.5f);
  }

  @Test
  public void reductionsAreAccurateOverLongRows() {
    float[] tenths = new float[1 << 20];
    Arrays.fill(tenths, 0.1f);
    expect(
        run(13, Tensor.of(tenths, 1, tenths.length), net -> net.node("ReduceMean", X)),
        List.of(1, 1),
        0.1f);
    Tensor signed = Tensor.of(new float[] {-3, 4}, 2, 1);
    expect(run(18, signed, net -> net.node("ReduceL2", X, net.integers(1))), List.of(2, 1), 3, 4);
    expect(run(18, signed, net -> net.node("ReduceSum", Map.of("keepdims", 0), X)), List.of(), 1);
  }

  @Test
  public void averagesCountPaddingOnlyIfAsked() {
    for (int counts = 0; counts < 2; counts++) {
      Map<String, ?> attributes =
          Map.of(
              "kernel_shape",
              List.of(3),
              "strides",
              List.of(2),
              "pads",
              List.of(1, 1),
              "ceil_mode",
              1,
              "count_include_pad",
              counts);
      expect(
          run(19, Tensor.counting(1, 1, 4), net -> net.node("AveragePool", attributes, X)),
          List.of(1, 1, 3),
          counts == 0 ? 1.5f : 1,
          3,
          counts == 0 ? 4 : 2);
    }
  }

  @Test
  public void resizesRoundAndInterpolate() {
    Tensor row = Tensor.counting(1, 4);
    expect(
        run(13, row, net -> net.node("Resize", X, "", "", net.integers(1, 2))),
        List.of(1, 2),
        1,
        3);
    expect(
        run(
            13,
            row,
            net ->
                net.node(
                    "Resize",
                    Map.of("nearest_mode", "round_prefer_ceil"),
                    X,
                    "",
                    "",
                    net.integers(1, 2))),
        List.of(1, 2),
        2,
        4);
    expect(
        run(
            13,
            row,
            net -> net.node("Resize", Map.of("mode", "cubic"), X, "", "", net.integers(1, 2))),
        List.of(1, 2),
        1.40625f,
        3.59375f);
    expect(
        run(
            9,
            Tensor.counting(1, 2),
            net ->
                net.node(
                    "Upsample", Map.of("mode", "linear"), X, net.floats(new float[] {1, 2}, 2))),
        List.of(1, 4),
        1,
        1.5f,
        2,
        2);
  }

  @Test
  public void unevenPadsEqualPaddingFirst() {
    for (int groups : new int[] {1, 10}) {
      Tensor difference =
          run(
              13,
              Tensor.noise(2, 10, 6, 7),
              net -> {
                String weights = net.random(0, 1, 10, 10 / groups, 3, 3);
                String padded = net.node("Pad", X, net.integers(0, 0, 0, 2, 0, 0, 2, 0));
                return net.node(
                    "Sub",
                    net.node(
                        "Conv", Map.of("group", groups, "pads", List.of(0, 2, 2, 0)), X, weights),
                    net.node("Conv", Map.of("group", groups), padded, weights));
              });
      assertThat(difference.values()).containsExactly(new float[2 * 10 * 6 * 7], within(1e-4f));
    }
  }

  @Test
  public void aDeconvolutionReachesTheSizeThatItIsGiven() {
    Map<String, ?> attributes = Map.of("strides", List.of(2), "auto_pad", "SAME_UPPER");
    expect(
        run(
            13,
            Tensor.counting(1, 1, 2),
            net ->
                net.node(
                    "ConvTranspose", attributes, X, net.floats(new float[] {1, 10, 100}, 1, 1, 3))),
        List.of(1, 1, 4),
        1,
        10,
        102,
        20);
  }

  @Test
  public void itemsAreNeverMixedByAModelExportedForOne() {
    OnnxModel net = new OnnxModel(13);
    net.input(X, List.of(1, 2, 2));
    ModelFile model =
        net.write(
            List.of(
                net.node(
                    "ReduceSum", net.node("Reshape", X, net.integers(1, -1)), net.integers(1))));
    expect(model.run(Tensor.counting(3, 2, 2)), List.of(3, 1), 10, 26, 42);
  }
}
