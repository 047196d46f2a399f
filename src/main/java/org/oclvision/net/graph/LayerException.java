package org.oclvision.net.graph;

import org.oclvision.internal.Printable;

/** A layer cannot be computed. Whoever catches this knows whether to blame a file or an input. */
public final class LayerException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What is at fault. */
  public enum Fault {
    /** The layer's settings, whatever the input. */
    DEFINITION,
    WEIGHTS,
    /** Another input size might do. */
    SIZE
  }

  private final Fault fault;

  private LayerException(Fault fault, String problem) {
    super(Printable.of(problem));
    this.fault = fault;
  }

  public static LayerException definition(String problem) {
    return new LayerException(Fault.DEFINITION, problem);
  }

  public static LayerException weights(String problem) {
    return new LayerException(Fault.WEIGHTS, problem);
  }

  public static LayerException size(String problem) {
    return new LayerException(Fault.SIZE, problem);
  }

  /** Checks a layer's settings. */
  public static void require(boolean condition, String problem) {
    if (!condition) {
      throw definition(problem);
    }
  }

  public Fault fault() {
    return fault;
  }

  public String problem() {
    return String.valueOf(getMessage());
  }

  /** The same, with the layer named. */
  public LayerException in(String layer, String kind) {
    return new LayerException(fault, "layer \"" + layer + "\" (" + kind + "): " + problem());
  }
}
