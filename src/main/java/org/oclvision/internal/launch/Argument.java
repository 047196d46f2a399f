package org.oclvision.internal.launch;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.oclvision.internal.Pixels;
import org.oclvision.internal.bindings.UserKernel;

/** A Java object on its way into a user's kernel. */
public interface Argument {
  /** How many of these parameters, of which there is at least one, it fills; zero if none fits. */
  int match(List<Parameter> remaining);

  /** What it is and what it would fit, for the message about a mismatch. */
  String describe();

  /** The memory that the kernel gets to see. */
  default Optional<Pixels> memory() {
    return Optional.empty();
  }

  /** Enqueues what must run before the kernel, and returns the step that sets the parameters. */
  Consumer<UserKernel> prepare(Launch launch, List<Parameter> filled);
}
