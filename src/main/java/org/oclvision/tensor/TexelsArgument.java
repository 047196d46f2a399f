package org.oclvision.tensor;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.oclvision.internal.DeviceElements;
import org.oclvision.internal.Integers;
import org.oclvision.internal.Pixels;
import org.oclvision.internal.bindings.Memory;
import org.oclvision.internal.bindings.UserKernel;
import org.oclvision.internal.launch.Argument;
import org.oclvision.internal.launch.ElementsArgument;
import org.oclvision.internal.launch.Launch;
import org.oclvision.internal.launch.Parameter;

/** An image tensor in a user's kernel: its image or buffer, and its shape if that comes next. */
record TexelsArgument(ImageTensor tensor, Texels texels) implements Argument {
  @Override
  public int match(List<Parameter> remaining) {
    Parameter first = remaining.get(0);
    boolean fits =
        texels.isImage()
            ? first.kind() == Parameter.Kind.IMAGE && first.typeName().equals("image2d_t")
            : asPointer().match(remaining) > 0;
    if (!fits) {
      return 0;
    }
    return remaining.size() > 1 && remaining.get(1).isValueOf("TensorShape") ? 2 : 1;
  }

  @Override
  public String describe() {
    return texels.isImage() ? tensor + ", which goes with image2d_t" : asPointer().describe();
  }

  @Override
  public Optional<Pixels> memory() {
    return Optional.of(texels.pixels());
  }

  @Override
  public Consumer<UserKernel> prepare(Launch launch, List<Parameter> filled) {
    Consumer<UserKernel> memory =
        texels.isImage()
            ? prepareImage(launch, filled.get(0).writable())
            : asPointer().prepare(launch, filled);
    if (filled.size() == 1) {
      return memory;
    }
    byte[] shape = Integers.toStruct(tensor.shape().toWords());
    return memory.andThen(kernel -> kernel.addValue(shape, shape.length));
  }

  private Consumer<UserKernel> prepareImage(Launch launch, boolean writable) {
    boolean needsCopy = !writable && launch.overwrites(texels.pixels());
    Memory image = needsCopy ? texels.copyOfImage(launch.call()) : texels.use(launch.call());
    return kernel -> kernel.addMemory(image, writable);
  }

  private ElementsArgument asPointer() {
    return new ElementsArgument(
        new DeviceElements(texels.pixels(), tensor.precision().elementType()), tensor);
  }
}
