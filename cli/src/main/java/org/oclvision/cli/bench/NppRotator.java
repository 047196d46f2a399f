package org.oclvision.cli.bench;

import static org.oclvision.cli.bench.Npp.check;

import java.util.List;
import java.util.function.Function;
import org.bytedeco.cuda.global.cudart;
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
public final class NppRotator implements Rotator {
  private final NppStreamContext stream;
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

  public NppRotator(int device) {
    stream = Npp.use(device);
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
    try (Mat matrix = Rotator.matrix(size.width(), size.height(), degrees)) {
      DoublePointer values = new DoublePointer(matrix.data());
      P from = cast.apply(image);
      P to = cast.apply(rotated);
      int flag = Npp.flagOf(filter);
      Npp.checkWarp(function.run(from, size, step, whole, to, step, whole, values, flag, stream));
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
}
