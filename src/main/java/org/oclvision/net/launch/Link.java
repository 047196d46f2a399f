package org.oclvision.net.launch;

import java.util.List;

/**
 * A layer whose kernel can run a chain of consecutive layers in one launch. Timed runs launch each
 * link alone, so that a profile has every layer.
 */
public interface Link {
  /** What {@link Launches#add} takes. */
  record Invocation(String kernel, Grid grid, List<Object> arguments) {}

  int longestChain();

  /** The chain starts with this link, and all its links have one program. */
  Invocation invocationOf(List<Link> chain, Launches launches);
}
