package org.oclvision.internal.launch;

import java.util.List;
import java.util.function.Consumer;
import org.oclvision.internal.bindings.UserKernel;

/** Memory for each work-group. */
record LocalArgument(int bytes) implements Argument {
  @Override
  public int match(List<Parameter> remaining) {
    return remaining.get(0).kind() == Parameter.Kind.LOCAL ? 1 : 0;
  }

  @Override
  public String describe() {
    return "LocalMemory, which goes with a local pointer";
  }

  @Override
  public Consumer<UserKernel> prepare(Launch launch, List<Parameter> filled) {
    return kernel -> kernel.addLocal(bytes);
  }
}
