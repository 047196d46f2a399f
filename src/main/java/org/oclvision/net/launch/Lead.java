package org.oclvision.net.launch;

/**
 * An estimate of how far the host runs ahead of the device during a pass, in the device's cycles. A
 * launch takes the host longer than a small layer takes a GPU, which then stands idle.
 */
public final class Lead {
  private final double launchCycles;
  private double cycles;

  Lead(double launchCycles) {
    this.launchCycles = launchCycles;
  }

  /** Counts work that the device has been given. */
  public void gain(double deviceCycles) {
    cycles += deviceCycles;
  }

  /** How long the device would wait for one more launch. */
  public double stall() {
    return Math.max(0, launchCycles - cycles);
  }

  void launch() {
    cycles = Math.max(0, cycles - launchCycles);
  }
}
