package org.oclvision.benchmarks;

import java.util.function.IntSupplier;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.cuda.global.nppig;
import org.bytedeco.cuda.nppc.NppStreamContext;
import org.bytedeco.cuda.nppc.NppiRect;
import org.bytedeco.cuda.nppc.NppiSize;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.opencv.opencv_core.Mat;
import org.oclvision.HostImage;
import org.oclvision.cli.bench.Npp;
import org.oclvision.cli.bench.NppRotator;
import org.oclvision.cli.bench.Rotator;
import org.oclvision.opencv.Mats;
import org.oclvision.warp.Interpolation;

/** NPP's warps of 8-bit colour, between two images on the device. */
final class NppWarp {
  /** Chooses a function. What it returns enqueues that, and gives NPP's status. */
  interface Call {
    IntSupplier on(NppWarp npp);
  }

  private record Image(BytePointer data, NppiSize size, NppiRect whole, int step) {
    long bytes() {
      return (long) step * size.height();
    }
  }

  private final Scope scope;
  private final NppStreamContext stream;
  private final Image from;
  private final Image to;

  private NppWarp(Scope scope, HostImage source, HostImage blank) {
    this.scope = scope;
    stream = Npp.use(Npp.indexOf(scope.device()));
    from = upload(scope, source);
    to = upload(scope, blank);
  }

  static Work<HostImage> open(Scope scope, HostImage source, Transform transform) {
    HostImage blank = Scenes.blank(transform.result(), source.format());
    NppWarp npp = new NppWarp(scope, source, blank);
    IntSupplier call = transform.npp().on(npp);
    Mat result = scope.own(Mats.copyOf(blank));
    return Work.enqueued(
        scope,
        () -> Npp.checkWarp(call.getAsInt()),
        () -> Npp.check(cudart.cudaDeviceSynchronize()),
        () -> {
          Npp.check(
              cudart.cudaMemcpy(
                  result.data(), npp.to.data, npp.to.bytes(), cudart.cudaMemcpyDeviceToHost));
          return OpenCvStep.imageOf(result);
        });
  }

  /** The rotation, which takes every pixel format. */
  static Work<HostImage> openRotation(Scope scope, HostImage source, Interpolation filter) {
    Rotator npp = scope.own(new NppRotator(Npp.indexOf(scope.device())));
    Mat image = scope.own(Mats.copyOf(source));
    npp.upload(image);
    return Work.enqueued(
        scope,
        () -> npp.rotate(WarpCells.DEGREES, filter),
        npp::finish,
        () -> {
          npp.download(image);
          return OpenCvStep.imageOf(image);
        });
  }

  /** NPP leaves the border alone, so a memset comes first. */
  IntSupplier matrix(double[] values, Interpolation filter) {
    DoublePointer matrix = scope.own(new DoublePointer(values));
    int flag = Npp.flagOf(filter);
    return () -> {
      Npp.check(cudart.cudaMemsetAsync(to.data, 0, to.bytes(), null));
      return values.length == 6
          ? nppig.nppiWarpAffine_8u_C3R_Ctx(
              from.data,
              from.size,
              from.step,
              from.whole,
              to.data,
              to.step,
              to.whole,
              matrix,
              flag,
              stream)
          : nppig.nppiWarpPerspective_8u_C3R_Ctx(
              from.data,
              from.size,
              from.step,
              from.whole,
              to.data,
              to.step,
              to.whole,
              matrix,
              flag,
              stream);
    };
  }

  IntSupplier resize(Interpolation filter) {
    int flag = Npp.flagOf(filter);
    return () ->
        nppig.nppiResize_8u_C3R_Ctx(
            from.data,
            from.step,
            from.size,
            from.whole,
            to.data,
            to.step,
            to.size,
            to.whole,
            flag,
            stream);
  }

  /** The maps must stay inside the source. */
  IntSupplier remap(HostImage mapX, HostImage mapY) {
    FloatPointer x = new FloatPointer(upload(scope, mapX).data);
    FloatPointer y = new FloatPointer(upload(scope, mapY).data);
    int step = mapX.width() * Float.BYTES;
    int flag = Npp.flagOf(Interpolation.LINEAR);
    return () ->
        nppig.nppiRemap_8u_C3R_Ctx(
            from.data,
            from.size,
            from.step,
            from.whole,
            x,
            step,
            y,
            step,
            to.data,
            to.step,
            to.size,
            flag,
            stream);
  }

  private static Image upload(Scope scope, HostImage host) {
    Image image =
        new Image(
            new BytePointer(),
            new NppiSize().width(host.width()).height(host.height()),
            new NppiRect().x(0).y(0).width(host.width()).height(host.height()),
            host.width() * host.format().bytesPerPixel());
    Npp.check(cudart.cudaMalloc(image.data, image.bytes()));
    scope.<AutoCloseable>own(() -> cudart.cudaFree(image.data));
    try (Mat dense = Mats.copyOf(host)) {
      Npp.check(
          cudart.cudaMemcpy(
              image.data, dense.data(), image.bytes(), cudart.cudaMemcpyHostToDevice));
    }
    return image;
  }
}
