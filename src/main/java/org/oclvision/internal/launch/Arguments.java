package org.oclvision.internal.launch;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.oclvision.DeviceData;
import org.oclvision.LocalMemory;
import org.oclvision.PixelImage;
import org.oclvision.internal.DevicePixels;

/** Knows which Java objects are arguments. Packages above the root register theirs as they load. */
public final class Arguments {
  private static final Map<Class<?>, Function<Object, Argument>> REGISTERED =
      new ConcurrentHashMap<>();

  private Arguments() {}

  public static <T> void register(Class<T> finalClass, Function<T, Argument> adapter) {
    REGISTERED.put(finalClass, object -> adapter.apply(finalClass.cast(object)));
  }

  /** Where an image, buffer or tensor lies. */
  public static DevicePixels memoryOf(DeviceData data) {
    return (DevicePixels)
        of(Objects.requireNonNull(data))
            .flatMap(Argument::memory)
            .orElseThrow(
                () -> new IllegalArgumentException(data.getClass() + " is not one of oclvision's"));
  }

  static Optional<Argument> of(Object object) {
    if (object instanceof PixelImage image) {
      return Optional.of(new ImageArgument(image));
    }
    if (object instanceof LocalMemory local) {
      return Optional.of(new LocalArgument(local.bytes()));
    }
    Function<Object, Argument> adapter = REGISTERED.get(object.getClass());
    return adapter != null ? Optional.of(adapter.apply(object)) : ValueArgument.of(object);
  }
}
