package org.oclvision.internal.launch;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.oclvision.ElementType;
import org.oclvision.PixelImage;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Pixels;
import org.oclvision.internal.bindings.Region;
import org.oclvision.internal.bindings.UserKernel;

/** A host or device image, as kernels/common/image.h describes it. */
record ImageArgument(PixelImage image) implements Argument {
  @Override
  public int match(List<Parameter> remaining) {
    boolean fits =
        remaining.size() > 1
            && remaining.get(0).pointsTo(ElementType.UINT8)
            && remaining.get(1).isValueOf("Layout");
    return fits ? 2 : 0;
  }

  @Override
  public String describe() {
    return image + ", which goes with global uchar* followed by Layout from <oclvision/image.h>";
  }

  @Override
  public Optional<Pixels> memory() {
    return Optional.of(Internals.pixels(image));
  }

  @Override
  public Consumer<UserKernel> prepare(Launch launch, List<Parameter> filled) {
    boolean writable = filled.get(0).writable();
    Pixels pixels = Internals.pixels(image);
    Region region =
        writable
            ? launch.writeOnce(pixels, () -> launch.call().update(pixels))
            : launch.readUnchanging(pixels);
    return kernel -> kernel.addRegion(region, writable);
  }
}
