package org.oclvision.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.oclvision.tensor.TensorKind.nchwOf;
import static org.oclvision.testing.Refusals.refused;
import static org.oclvision.testing.TestArrays.counting;

import java.util.EnumSet;
import org.oclvision.Accelerator;
import org.oclvision.ComputeKernel;
import org.oclvision.ComputeProgram;
import org.oclvision.DeviceBuffer;
import org.oclvision.ElementType;
import org.oclvision.ProgramBuildException;
import org.oclvision.WorkSize;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

/** Tensors as arguments of users' kernels. */
public class TensorKernelTest {
  private static final TensorShape SHAPE = TensorShape.nchw(2, 6, 3, 5);
  private static final String SOURCE =
      """
      #include <oclvision/tensor.h>

      kernel void dump(TENSOR_IN from, TensorShape shape, global float4* out) {
        const int2 at = (int2)(get_global_id(0), get_global_id(1));
        out[at.y * tensor_columns(shape) + at.x] = tensor_read(from, shape, at);
      }

      kernel void upside_down(TENSOR_IN from, TENSOR_OUT to, TensorShape shape) {
        const int2 at = (int2)(get_global_id(0), get_global_id(1));
        const int row = shape.batch * shape.height - 1 - at.y;
        tensor_write(to, shape, at, tensor_read(from, shape, (int2)(at.x, row)));
      }
      """;

  @DataProvider
  public static Object[] texelKinds() {
    return EnumSet.complementOf(EnumSet.of(TensorKind.PLANAR)).toArray();
  }

  @Test(dataProvider = "texelKinds")
  public void texelsLieAsDocumentedAndTheirPaddingStaysZero(TensorKind kind) {
    Accelerator gpu = TestDevices.best();
    try (ImageTensor tensor = (ImageTensor) kind.upload(gpu, SHAPE, counting(SHAPE.size()));
        ComputeProgram program = gpu.compile(SOURCE, tensor.compilerOptions());
        DeviceBuffer dump = gpu.allocateBuffer(ElementType.FLOAT32, 10 * 6 * 4)) {
      assertThat(tensor.texelColumns()).isEqualTo(10);
      assertThat(tensor.texelRows()).isEqualTo(6);
      tensor.apply(UnaryOperation.affine(1, 1));
      program.kernel("dump").run(WorkSize.of(10, 6), tensor, dump);

      float[] expected = new float[dump.length()];
      for (int i = 0; i < SHAPE.size(); i++) {
        int channel = i / 15 % 6;
        int column = channel / 4 * 5 + i % 5;
        int row = i / 90 * 3 + i / 5 % 3;
        expected[(row * 10 + column) * 4 + channel % 4] = i + 1;
      }
      assertThat(dump.toFloatArray()).isEqualTo(expected);
    }
  }

  @Test(dataProvider = "texelKinds")
  public void oneTensorMayBeInputAndOutput(TensorKind kind) {
    Accelerator gpu = TestDevices.best();
    try (ImageTensor tensor = (ImageTensor) kind.upload(gpu, SHAPE, counting(SHAPE.size()));
        ComputeProgram program = gpu.compile(SOURCE, tensor.compilerOptions())) {
      program.kernel("upside_down").run(WorkSize.of(10, 6), tensor, tensor);
      float[] expected = new float[SHAPE.size()];
      for (int i = 0; i < expected.length; i++) {
        expected[i] = (1 - i / 90) * 90 + i / 15 % 6 * 15 + (2 - i / 5 % 3) * 5 + i % 5;
      }
      assertThat(nchwOf(tensor)).isEqualTo(expected);
    }
  }

  @Test
  public void aKernelForAnotherStorageIsRefused() {
    Accelerator gpu = TestDevices.best();
    try (ImageTensor floats = ImageTensor.allocateInBuffer(gpu, SHAPE, Precision.FLOAT32);
        ImageTensor halves = ImageTensor.allocateInBuffer(gpu, SHAPE, Precision.FLOAT16);
        ImageTensor image = ImageTensor.allocate(gpu, SHAPE, Precision.FLOAT16);
        ComputeProgram program = gpu.compile(SOURCE, floats.compilerOptions())) {
      ComputeKernel kernel = program.kernel("upside_down");
      refused(() -> kernel.run(WorkSize.of(1), floats, halves), "argument 2", "global half*");
      refused(() -> kernel.run(WorkSize.of(1), image, floats), "argument 1", "FLOAT16");
    }
    assertThatExceptionOfType(ProgramBuildException.class)
        .isThrownBy(() -> gpu.compile(SOURCE))
        .satisfies(e -> assertThat(e.log()).contains("compilerOptions"));
  }

  @Test
  public void channelsOfABatchAreDensePointers() {
    Accelerator gpu = TestDevices.best();
    String swap =
        """
        kernel void swap(global float* a, global float* b) {
          const int i = get_global_id(0);
          const float first = a[i];
          a[i] = b[i];
          b[i] = first;
        }
        """;
    try (ComputeProgram program = gpu.compile(swap);
        PlanarTensor tensor =
            PlanarTensor.upload(gpu, TensorShape.nchw(2, 3, 1, 2), counting(12))) {
      program.kernel("swap").run(WorkSize.of(4), tensor.channel(0), tensor.channel(2));
      assertThat(tensor.toArray()).containsExactly(4, 5, 2, 3, 0, 1, 10, 11, 8, 9, 6, 7);
    }
  }
}
