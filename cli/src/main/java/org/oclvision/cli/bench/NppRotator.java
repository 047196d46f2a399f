package org.oclvision.cli.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.bytedeco.cuda.cudart.cudaDeviceProp;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.cuda.global.nppc;
import org.bytedeco.cuda.global.nppig;
import org.bytedeco.cuda.nppc.NppStreamContext;
import org.bytedeco.cuda.nppc.NppiRect;
import org.bytedeco.cuda.nppc.NppiSize;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.ShortPointer;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.opencv.Mats;
import org.oclvision.warp.Interpolation;

/** NVIDIA's NPP on one CUDA device. It leaves the border alone, so a memset comes first. */
final class NppRotator implements Rotator {
  private final NppStreamContext stream = new NppStreamContext().zero();
  private final NppiSize size = new NppiSize();
  private final NppiRect whole = new NppiRect().x(0).y(0);
  private Pointer image = new Pointer();
  private Pointer rotated = new Pointer();
  private String type = "";
  private int step;
  private long bytes;

  private interface WarpAffine<P extends Pointer> {
    int run(
        P source,
        NppiSize size,
        int sourceStep,
        NppiRect from,
        P destination,
        int destinationStep,
        NppiRect to,
        DoublePointer matrix,
        int filter,
        NppStreamContext stream);
  }

  NppRotator(int device) {
    check(cudart.cudaSetDevice(device));
    try (cudaDeviceProp facts = factsOf(device)) {
      stream
          .nCudaDeviceId(device)
          .nMultiProcessorCount(facts.multiProcessorCount())
          .nMaxThreadsPerMultiProcessor(facts.maxThreadsPerMultiProcessor())
          .nMaxThreadsPerBlock(facts.maxThreadsPerBlock())
          .nSharedMemPerBlock(facts.sharedMemPerBlock())
          .nCudaDevAttrComputeCapabilityMajor(facts.major())
          .nCudaDevAttrComputeCapabilityMinor(facts.minor());
    }
  }

  /** The CUDA devices' names, by index. */
  static List<String> devices() {
    int[] count = {0};
    try {
      check(cudart.cudaGetDeviceCount(count));
    } catch (LinkageError e) {
      throw new AbsentException("the CUDA 13 runtime is not installed");
    }
    List<String> names = new ArrayList<>();
    for (int device = 0; device < count[0]; device++) {
      try (cudaDeviceProp facts = factsOf(device)) {
        names.add(facts.name().getString().split("\0", 2)[0]);
      }
    }
    return names;
  }

  @Override
  public void upload(Mat given) {
    type = Mats.view(given).format().sampleType() + "x" + given.channels();
    step = (int) (given.cols() * given.elemSize());
    size.width(given.cols()).height(given.rows());
    whole.width(given.cols()).height(given.rows());
    if (bytes != (long) step * given.rows()) {
      bytes = (long) step * given.rows();
      for (Pointer memory : List.of(image, rotated)) {
        check(cudart.cudaFree(memory));
        memory.setNull();
        check(cudart.cudaMalloc(memory, bytes));
      }
    }
    check(cudart.cudaMemcpy(image, given.data(), bytes, cudart.cudaMemcpyHostToDevice));
  }

  @Override
  public void rotate(double degrees, Interpolation filter) {
    check(cudart.cudaMemsetAsync(rotated, 0, bytes, null));
    switch (type) {
      case "UINT8x1" ->
          this.<BytePointer>warp(
              BytePointer::new, nppig::nppiWarpAffine_8u_C1R_Ctx, degrees, filter);
      case "UINT8x3" ->
          this.<BytePointer>warp(
              BytePointer::new, nppig::nppiWarpAffine_8u_C3R_Ctx, degrees, filter);
      case "UINT8x4" ->
          this.<BytePointer>warp(
              BytePointer::new, nppig::nppiWarpAffine_8u_C4R_Ctx, degrees, filter);
      case "UINT16x1" ->
          this.<ShortPointer>warp(
              ShortPointer::new, nppig::nppiWarpAffine_16u_C1R_Ctx, degrees, filter);
      case "UINT16x3" ->
          this.<ShortPointer>warp(
              ShortPointer::new, nppig::nppiWarpAffine_16u_C3R_Ctx, degrees, filter);
      case "UINT16x4" ->
          this.<ShortPointer>warp(
              ShortPointer::new, nppig::nppiWarpAffine_16u_C4R_Ctx, degrees, filter);
      case "FLOAT32x1" ->
          this.<FloatPointer>warp(
              FloatPointer::new, nppig::nppiWarpAffine_32f_C1R_Ctx, degrees, filter);
      case "FLOAT32x3" ->
          this.<FloatPointer>warp(
              FloatPointer::new, nppig::nppiWarpAffine_32f_C3R_Ctx, degrees, filter);
      case "FLOAT32x4" ->
          this.<FloatPointer>warp(
              FloatPointer::new, nppig::nppiWarpAffine_32f_C4R_Ctx, degrees, filter);
      default -> throw new AbsentException("it has no warp for " + type);
    }
  }

  private <P extends Pointer> void warp(
      Function<Pointer, P> cast, WarpAffine<P> function, double degrees, Interpolation filter) {
    int flag =
        switch (filter) {
          case NEAREST -> nppc.NPPI_INTER_NN;
          case LINEAR, AREA -> nppc.NPPI_INTER_LINEAR;
          case CUBIC -> nppc.NPPI_INTER_CUBIC;
        };
    try (Mat matrix = Rotator.matrix(size.width(), size.height(), degrees)) {
      DoublePointer values = new DoublePointer(matrix.data());
      P from = cast.apply(image);
      P to = cast.apply(rotated);
      int status = function.run(from, size, step, whole, to, step, whole, values, flag, stream);
      if (status < 0) {
        throw new AbsentException("its warp failed with status " + status);
      }
    }
  }

  @Override
  public void keepResult() {
    Pointer next = rotated;
    rotated = image;
    image = next;
  }

  @Override
  public void finish() {
    check(cudart.cudaDeviceSynchronize());
  }

  @Override
  public void download(Mat result) {
    check(cudart.cudaMemcpy(result.data(), rotated, bytes, cudart.cudaMemcpyDeviceToHost));
  }

  @Override
  public void close() {
    cudart.cudaFree(image);
    cudart.cudaFree(rotated);
  }

  private static cudaDeviceProp factsOf(int device) {
    cudaDeviceProp facts = new cudaDeviceProp();
    check(cudart.cudaGetDeviceProperties(facts, device));
    return facts;
  }

  private static void check(int status) {
    if (status != cudart.cudaSuccess) {
      throw new AbsentException("CUDA says: " + cudart.cudaGetErrorString(status).getString());
    }
  }
}
