package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.testing.Refusals.refused;
import static org.oclvision.testing.TestArrays.direct;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.oclvision.testing.TempFolder;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

public class KernelArgumentsTest {
  private static final WorkSize ONE = WorkSize.of(1);
  private static final String SOURCE =
      """
      #include <oclvision/image.h>
      typedef struct { int count; float weight; } Pair;
      typedef float real;
      typedef uint2 point;

      kernel void values(global float* out, char a, ushort b, unsigned int c, long d, float e,
                         int2 f, float3 g, Pair h, real i) {
        vstore8((float8)(a, b, c, d, e, f.y, g.z, h.count * h.weight * i), 0, out);
      }
      kernel void scale(global const float* from, global float* to, float factor) {
        to[0] = from[0] * factor;
      }
      kernel void own_types(global real* out, Pair pair, real factor, point at) {
        out[0] = pair.weight * factor + at.y;
      }
      kernel void pointers(constant int4* a, global const Pair* b, global int* out) {
        out[0] = a[0].w + b[1].count;
      }
      kernel void reverse(global int* values, local int* shared) {
        const int i = get_local_id(0);
        shared[i] = values[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        values[get_global_id(0)] = shared[get_local_size(0) - 1 - i];
      }
      kernel void picture(global uchar* pixels, Layout layout) {}
      """;

  private Accelerator gpu;
  private ComputeProgram program;

  @BeforeClass
  public void compile() {
    gpu = TestDevices.best();
    program = gpu.compile(SOURCE);
  }

  @AfterClass
  public void close() {
    program.close();
  }

  @Test
  public void scalarsVectorsAndStructsArrive() {
    ByteBuffer pair = direct(12).putInt(4, 3).putFloat(8, 0.5f).position(4);
    try (DeviceBuffer out = gpu.upload(new float[8])) {
      int[] two = {0, 6};
      float[] three = {0, 0, 7};
      program
          .kernel("values")
          .run(ONE, out, (byte) -1, (short) 65_535, 3, 1L << 40, 5.5f, two, three, pair, 2f);
      assertThat(out.toFloatArray()).containsExactly(-1, 65_535, 3, 0x1p40f, 5.5f, 6, 7, 3);
    }
  }

  @Test
  public void buffersServeVectorStructAndConstantPointers() {
    try (DeviceBuffer ints = gpu.upload(new int[] {1, 2, 30, 400});
        DeviceBuffer out = gpu.upload(new int[1])) {
      program.kernel("pointers").run(ONE, ints, ints, out);
      assertThat(out.toIntArray()).containsExactly(430);
    }
  }

  @Test
  public void groupsGetTheirLocalMemoryWithinTheDevicesLimits() {
    ComputeKernel reverse = program.kernel("reverse");
    WorkSize threes = WorkSize.of(6).inGroupsOf(3);
    try (DeviceBuffer values = gpu.upload(new int[] {1, 2, 3, 4, 5, 6})) {
      reverse.run(threes, values, new LocalMemory(12));
      LocalMemory tooMuch = new LocalMemory((int) gpu.device().localMemoryBytes() + 1);
      refused(() -> reverse.run(threes, values, tooMuch), "bytes of local memory");
      int tooMany = gpu.device().maxWorkGroupSize() + 1;
      refused(
          () -> reverse.run(WorkSize.of(tooMany).inGroupsOf(tooMany), values, new LocalMemory(4)),
          "at most");
      assertThat(values.toIntArray()).containsExactly(3, 2, 1, 6, 5, 4);
    }
    refused(() -> WorkSize.of(6).inGroupsOf(4), "do not divide");
    refused(() -> WorkSize.of(6, 6).inGroupsOf(3), "do not divide");
    refused(() -> WorkSize.of(1, 0), "positive");
    refused(() -> WorkSize.of(1, 1, 1, 1), "one to three");
    refused(() -> new LocalMemory(0), "at least one byte");
  }

  @Test
  public void misfitsAreRefusedFromSourceCacheAndFile() {
    try (TempFolder folder = new TempFolder();
        ComputeProgram cached = gpu.compile(SOURCE)) {
      Path file = folder.resolve("program");
      program.save(file);
      try (ComputeProgram loaded = gpu.loadProgram(file)) {
        refusesMisfits(program);
        refusesMisfits(cached);
        refusesMisfits(loaded);
      }
    }
  }

  @Test
  public void typedefsAndStructsAreCheckedToo() {
    int[] at = {0, 5};
    ByteBuffer pair = direct(8).putFloat(4, 2);
    try (ComputeProgram cached = gpu.compile(SOURCE);
        DeviceBuffer out = gpu.upload(new float[1]);
        DeviceBuffer ints = gpu.upload(new int[1])) {
      ComputeKernel kernel = cached.kernel("own_types");
      kernel.run(ONE, out, pair, 3f, at);
      refused(() -> kernel.run(ONE, ints, pair, 1f, at), "fit \"global real* out\"");
      refused(() -> kernel.run(ONE, out, direct(4), 1f, at), "\"Pair pair\" of 8 bytes");
      refused(() -> kernel.run(ONE, out, pair, 1.0, at), "fit \"real factor\"");
      refused(() -> kernel.run(ONE, out, pair, 1, at), "fit \"real factor\"");
      refused(() -> kernel.run(ONE, out, pair, 1f, new float[2]), "fit \"point at\"");
      assertThat(out.toFloatArray()).containsExactly(11);
    }
  }

  @Test
  public void aTypedefOfEachElementTypeTakesOnlyThatType() {
    List<ElementType> types =
        Arrays.stream(ElementType.values())
            .filter(type -> type != ElementType.FLOAT64 || gpu.device().hasDoubles())
            .toList();
    String declarations = "typedef %s %s; kernel void take_%2$s(global %2$s* p) {}\n";
    String source =
        types.stream()
            .map(type -> declarations.formatted(type.openClName(), type))
            .collect(Collectors.joining());
    try (ComputeProgram typed = gpu.compile(source)) {
      for (ElementType type : types) {
        try (DeviceBuffer buffer = gpu.allocateBuffer(type, 1)) {
          for (ElementType other : types) {
            ComputeKernel kernel = typed.kernel("take_" + other);
            // The surplus argument keeps the kernel from running, which would take a build.
            refused(
                () -> kernel.run(ONE, buffer, 0),
                other == type ? "no parameter left" : "does not fit");
          }
        }
      }
    }
  }

  private void refusesMisfits(ComputeProgram built) {
    ComputeKernel scale = built.kernel("scale");
    String signature = "scale(global const float* from, global float* to, float factor)";
    assertThat(scale).hasToString(signature);
    HostImage image = HostImage.allocate(1, 1, PixelFormat.GRAY_FLOAT);
    try (DeviceBuffer floats = gpu.upload(new float[] {2});
        DeviceBuffer ints = gpu.upload(new int[1])) {
      refused(() -> scale.run(ONE, floats, floats), signature, "no argument for \"float factor\"");
      refused(() -> scale.run(ONE, floats, floats, 3f, 1), "no parameter left for argument 4");
      refused(() -> scale.run(ONE, floats, floats, 3.0), "argument 3", "float factor", "Double");
      refused(() -> scale.run(ONE, floats, floats, 3), "Integer, which goes with int");
      refused(() -> scale.run(ONE, floats, floats, new float[2]), "goes with float2");
      refused(() -> scale.run(ONE, floats, floats, direct(8)), "argument 3");
      refused(() -> scale.run(ONE, floats, floats, floats), "argument 3");
      refused(() -> scale.run(ONE, ints, floats, 3f), "argument 1", "goes with global int*");
      refused(() -> scale.run(ONE, 1L, floats, 3f), "argument 1");
      refused(() -> scale.run(ONE, image, floats, 3f), "followed by Layout");
      refused(() -> scale.run(ONE, new LocalMemory(4), floats, 3f), "local pointer");
      refused(() -> scale.run(ONE, floats, null, 3f), "argument 2 is null");
      refused(() -> scale.run(ONE, floats, floats, "3"), "String");
      refused(() -> scale.run(ONE, floats, floats, ByteBuffer.allocate(4)), "byte order");
      refused(() -> built.kernel("reverse").run(ONE, ints, ints), "local int* shared");
      refused(() -> built.kernel("picture").run(ONE, floats, 1), "global uchar* pixels");
      refused(() -> built.kernel("absent"), "no kernel \"absent\"", "scale");
      scale.run(ONE, floats, floats, 3f);
      assertThat(floats.toFloatArray()).containsExactly(6);
    }
  }
}
