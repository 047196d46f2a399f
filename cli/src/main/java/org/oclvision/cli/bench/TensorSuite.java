package org.oclvision.cli.bench;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.oclvision.Accelerator;
import org.oclvision.ComputeKernel;
import org.oclvision.ComputeProgram;
import org.oclvision.WorkSize;
import org.oclvision.cli.support.KernelFiles;
import org.oclvision.cli.support.Units;
import org.oclvision.tensor.BinaryOperation;
import org.oclvision.tensor.ImageTensor;
import org.oclvision.tensor.PlanarTensor;
import org.oclvision.tensor.Precision;
import org.oclvision.tensor.TensorShape;

/** The phases of an application's kernel over an image tensor, and the library's conversions. */
final class TensorSuite implements Suite {
  private static final TensorShape TINY = TensorShape.nhwc(2, 3, 4, 8);

  /** An early feature map of a pose network. */
  private static final TensorShape LARGE = TensorShape.nhwc(1, 184, 328, 64);

  private static final int FACTOR = 3;

  private interface Storage {
    ImageTensor allocate(Accelerator accelerator, TensorShape shape, Precision precision);
  }

  @Override
  public String name() {
    return "tensor";
  }

  @Override
  public void run(Bench bench) {
    try (Accelerator accelerator = bench.devices.open()) {
      timeSetUp(bench, accelerator);
      timePhases(bench, accelerator, TINY, Precision.FLOAT32, ImageTensor::allocate);
      timePhases(bench, accelerator, LARGE, Precision.FLOAT32, ImageTensor::allocate);
      timePhases(bench, accelerator, LARGE, Precision.FLOAT16, ImageTensor::allocate);
      timePhases(bench, accelerator, LARGE, Precision.FLOAT32, ImageTensor::allocateInBuffer);
      TensorFromImage.measure(bench, accelerator);
    }
  }

  private static void timeSetUp(Bench bench, Accelerator accelerator) {
    Section section = new Section("Set-up of a tensor kernel", accelerator.device().toString());
    // A factor never seen before keeps every cache out of the first build, the driver's too.
    int factor = ThreadLocalRandom.current().nextInt(1 << 24);
    try (ImageTensor tensor = ImageTensor.allocate(accelerator, TINY, Precision.FLOAT32)) {
      Runnable setUp = () -> compile(accelerator, tensor, factor).close();
      Timing fromSource = Stopwatch.once(setUp);
      try (ComputeProgram again = compile(accelerator, tensor, factor)) {
        if (again.origin() == ComputeProgram.Origin.CACHE) {
          section.ours("from the cached binary", bench.stopwatch.time(setUp));
        } else {
          section.absent().put("The program cache", "it is off, or cannot be written");
        }
      }
      section.ours("from source", fromSource);
    }
    bench.report(section);
  }

  private static void timePhases(
      Bench bench,
      Accelerator accelerator,
      TensorShape shape,
      Precision precision,
      Storage storage) {
    float[] values = multiplesOf(1, shape);
    float[] results = new float[values.length];
    Stopwatch stopwatch = bench.stopwatch;
    try (ImageTensor input = storage.allocate(accelerator, shape, precision);
        ImageTensor output = storage.allocate(accelerator, shape, precision);
        PlanarTensor planes = PlanarTensor.allocate(accelerator, shape);
        ComputeProgram program = compile(accelerator, input, FACTOR)) {
      Section section = new Section("Phases of a " + input, accelerator.device().toString());
      ComputeKernel kernel = program.kernel("multiply");
      WorkSize texels = WorkSize.of(input.texelColumns(), input.texelRows());
      Runnable upload = () -> input.write(values);
      Runnable multiply = () -> kernel.run(texels, input, output);
      Runnable download = () -> output.read(results);

      section.ours("upload", stopwatch.time(upload));
      section.ours("an application's kernel", stopwatch.time(accelerator, multiply));
      section.ours("download", stopwatch.time(download));
      boolean multiplied = Arrays.equals(results, multiplesOf(FACTOR, shape));
      section.ours("to NCHW", stopwatch.time(accelerator, () -> output.copyTo(planes)));
      section.ours("from NCHW", stopwatch.time(accelerator, () -> planes.copyTo(input)));
      Runnable add = () -> input.apply(BinaryOperation.ADD, input, output);
      section.ours("element-wise sum", stopwatch.time(accelerator, add));
      section.check(
          multiplied && Arrays.equals(output.toArray(), multiplesOf(2 * FACTOR, shape)),
          "with the same arithmetic in Java, in every value");
      Runnable allPhases =
          () -> {
            upload.run();
            multiply.run();
            download.run();
          };
      section.stagesMs().putAll(stopwatch.stages(accelerator, allPhases));
      section.facts().put("On the host", Units.bytes((long) shape.size() * Float.BYTES));
      bench.report(section);
    }
  }

  private static ComputeProgram compile(Accelerator accelerator, ImageTensor tensor, int factor) {
    return accelerator.compile(
        KernelFiles.read(TensorSuite.class, "multiply.cl"),
        tensor.compilerOptions() + " -DFACTOR=" + factor + ".0f");
  }

  /** Whole numbers that are small enough for a half to hold exactly. */
  private static float[] multiplesOf(int factor, TensorShape shape) {
    float[] values = new float[shape.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = factor * (i % 251);
    }
    return values;
  }
}
