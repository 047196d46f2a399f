package org.oclvision.internal.launch;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.oclvision.internal.Call;
import org.oclvision.internal.DeviceElements;
import org.oclvision.internal.DevicePixels;
import org.oclvision.internal.Pixels;
import org.oclvision.internal.bindings.Region;
import org.oclvision.internal.bindings.UserKernel;

/**
 * A pointer to elements without gaps. A view is a sub-buffer where OpenCL allows one, and otherwise
 * goes through a copy.
 *
 * @param owner names the elements in messages
 */
public record ElementsArgument(DeviceElements elements, Object owner) implements Argument {
  @Override
  public int match(List<Parameter> remaining) {
    return remaining.get(0).pointsTo(elements.elementType()) ? 1 : 0;
  }

  @Override
  public String describe() {
    return owner + ", which goes with global " + elements.elementType().openClName() + "*";
  }

  @Override
  public Optional<Pixels> memory() {
    return Optional.of(elements.rows());
  }

  @Override
  public Consumer<UserKernel> prepare(Launch launch, List<Parameter> filled) {
    boolean writable = filled.get(0).writable();
    Region region =
        writable
            ? launch.writeOnce(elements.rows(), () -> addressable(launch, true))
            : addressable(launch, false);
    return kernel -> kernel.addPointer(region, writable, mayCut());
  }

  private boolean mayCut() {
    return elements.rows().memory().session().tuning().hasSafeSubBuffers();
  }

  private Region addressable(Launch launch, boolean writable) {
    Call call = launch.call();
    DevicePixels rows = elements.rows();
    Region own = call.read(rows);
    int alignment = rows.memory().session().device().alignmentBytes();
    boolean aligned = mayCut() ? rows.offset() % alignment == 0 : rows.offset() == 0;
    if (aligned && rows.isDense() && (writable || !launch.overwrites(rows))) {
      return own;
    }
    Region copy = call.temporary(rows.width(), rows.height(), rows.pixelBytes());
    call.job().copy(own, copy);
    if (writable) {
      launch.afterKernel(() -> call.job().copy(copy, own));
    }
    return copy;
  }
}
