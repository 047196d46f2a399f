package example;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import org.oclvision.Accelerator;
import org.oclvision.ComputeProgram;
import org.oclvision.StageTimings;
import org.oclvision.WorkSize;
import org.oclvision.tensor.ImageTensor;
import org.oclvision.tensor.Precision;
import org.oclvision.tensor.TensorShape;

/**
 * Runs square.cl over a 2x3x4x8 tensor and times each phase. The first process compiles the kernel;
 * later ones start from the cached binary.
 */
public final class SquareTensor {
  private static final TensorShape SHAPE = TensorShape.nhwc(2, 3, 4, 8);

  private SquareTensor() {}

  /** Takes no arguments; OCLVISION_DEVICE chooses a device. */
  public static void main(String[] arguments) throws IOException {
    String source;
    try (InputStream file = SquareTensor.class.getResourceAsStream("square.cl")) {
      source = new String(file.readAllBytes(), StandardCharsets.UTF_8);
    }
    float[] values = new float[SHAPE.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = i;
    }

    try (Accelerator gpu = Accelerator.open()) {
      System.out.println("Device " + gpu.device());
      StageTimings timings = gpu.time(() -> square(gpu, source, values));
      timings
          .stages()
          .forEach(
              (stage, time) ->
                  System.out.printf(Locale.ROOT, "%-9s %9.3f ms%n", stage, time.toNanos() / 1e6));
    }
    int last = values.length - SHAPE.channels();
    System.out.println(
        "Last pixel " + Arrays.toString(Arrays.copyOfRange(values, last, values.length)));
  }

  private static void square(Accelerator gpu, String source, float[] values) {
    try (ImageTensor input = ImageTensor.allocate(gpu, SHAPE, Precision.FLOAT32);
        ImageTensor output = ImageTensor.allocate(gpu, SHAPE, Precision.FLOAT32);
        ComputeProgram program = gpu.compile(source, input.compilerOptions())) {
      System.out.println("Program from " + program.origin());
      input.write(values);
      WorkSize texels = WorkSize.of(input.texelColumns(), input.texelRows());
      program.kernel("square").run(texels, input, output, 0.5f);
      output.read(values);
    }
  }
}
