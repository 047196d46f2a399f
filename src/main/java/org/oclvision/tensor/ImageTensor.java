package org.oclvision.tensor;

import java.nio.Buffer;
import java.util.stream.Collectors;
import org.oclvision.Accelerator;
import org.oclvision.ElementType;
import org.oclvision.PixelImage;
import org.oclvision.internal.Call;
import org.oclvision.internal.DeviceElements;
import org.oclvision.internal.HostPixels;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.Memory;
import org.oclvision.internal.bindings.Region;
import org.oclvision.internal.bindings.TensorKernels;
import org.oclvision.internal.launch.Arguments;

/**
 * An NHWC tensor in an RGBA Image2D that is W * ceil(C / 4) texels wide and N * H tall. Texel
 * (block * W + x, item * H + y) holds the channels from 4 * block on, and zeros after the last
 * channel.
 *
 * <p>On a device without images, or past its image size limit, the same texels lie in a buffer. The
 * results are the same.
 */
public final class ImageTensor extends DeviceTensor {
  static {
    Arguments.register(ImageTensor.class, tensor -> new TexelsArgument(tensor, tensor.texels));
  }

  private final Precision precision;
  private final Texels texels;

  private ImageTensor(
      Session session, TensorShape shape, Precision precision, boolean imageAllowed) {
    super(session, shape);
    this.precision = precision;
    this.texels = new Texels(session, shape, precision, imageAllowed);
  }

  /** A new tensor, whose values are undefined until they are written. */
  public static ImageTensor allocate(
      Accelerator accelerator, TensorShape shape, Precision precision) {
    return new ImageTensor(Internals.session(accelerator), shape, precision, true);
  }

  /** Like {@link #allocate}, in a buffer even where an image would do. */
  public static ImageTensor allocateInBuffer(
      Accelerator accelerator, TensorShape shape, Precision precision) {
    return new ImageTensor(Internals.session(accelerator), shape, precision, false);
  }

  /** A new tensor with these values, which are in NHWC order. */
  public static ImageTensor upload(
      Accelerator accelerator, TensorShape shape, Precision precision, float[] values) {
    return Internals.fill(allocate(accelerator, shape, precision), tensor -> tensor.write(values));
  }

  public Precision precision() {
    return precision;
  }

  /** Whether the texels are in an Image2D rather than a buffer. */
  public boolean isImage() {
    return texels.isImage();
  }

  /** W * ceil(C / 4). */
  public int texelColumns() {
    return texels.pixels().width();
  }

  /** N * H. */
  public int texelRows() {
    return texels.pixels().height();
  }

  /**
   * What a kernel that includes {@code <oclvision/tensor.h>} is built with, to take this tensor.
   */
  public String compilerOptions() {
    return texels.defines().entrySet().stream()
        .map(define -> "-D" + define.getKey() + "=" + define.getValue())
        .sorted()
        .collect(Collectors.joining(" "));
  }

  @Override
  public void close() {
    texels.close();
  }

  @Override
  String kind() {
    return precision + " ImageTensor in " + (isImage() ? "an image" : "a buffer");
  }

  @Override
  void upload(Buffer values) {
    HostPixels host = onHost(values);
    session().run("uploading a tensor", call -> pack(call, call.read(host), false));
  }

  @Override
  void download(Buffer destination) {
    HostPixels host = onHost(destination);
    session().run("downloading a tensor", call -> unpack(call, call.write(host), false));
  }

  @Override
  void normalize(Call call, PixelImage image, int[] normalization, int item) {
    Region pixels = call.readApartFrom(Internals.pixels(image), texels.pixels());
    kernels(call)
        .imageToTexels(
            call.job(), pixels, normalization, texels.use(call), shape().toWords(), item);
  }

  @Override
  void copy(Call call, DeviceTensor destination) {
    if (destination instanceof PlanarTensor planar) {
      unpack(call, call.write(planar.rows()), true);
    } else if (kind().equals(destination.kind())) {
      operate(call, UnaryOperation.scale(1).step(), this, destination);
    } else {
      Region planes = call.temporary(shape().itemSize(), shape().batch(), Float.BYTES);
      unpack(call, planes, true);
      ((ImageTensor) destination).pack(call, planes, true);
    }
  }

  @Override
  void operate(Call call, Operation.Step step, DeviceTensor second, DeviceTensor destination) {
    Texels target = ((ImageTensor) destination).texels;
    Memory first = operand(call, target);
    Memory other = second == this ? first : ((ImageTensor) second).operand(call, target);
    kernels(call)
        .operateOnTexels(
            call.job(),
            step.operation().code(),
            step.a(),
            step.b(),
            first,
            other,
            target.use(call),
            shape().toWords());
  }

  void pack(Call call, Region floats, boolean planar) {
    Memory memory = texels.use(call);
    kernels(call).pack(call.job(), floats, planar, memory, shape().toWords());
  }

  private void unpack(Call call, Region floats, boolean planar) {
    Memory memory = texels.use(call);
    kernels(call).unpack(call.job(), memory, shape().toWords(), floats, planar);
  }

  /** A kernel may read and write one buffer, but not one image. */
  private Memory operand(Call call, Texels target) {
    return texels == target && isImage() ? texels.copyOfImage(call) : texels.use(call);
  }

  private TensorKernels kernels(Call call) {
    return TensorPrograms.of(session()).texels(call, texels.defines());
  }

  private HostPixels onHost(Buffer values) {
    return DeviceElements.onHost(
        values, ElementType.FLOAT32, shape().width() * shape().channels(), texelRows());
  }
}
