package org.oclvision.pose;

/**
 * OpenPose's rules for what counts as a peak, a limb and a person.
 *
 * @param field what a limb's samples must exceed
 * @param fieldPercent more than this share of them must
 * @param meanScore the least sum of a person's peak and limb scores, for each part
 * @param distrustsFeet whether feet alone are not taken as a person
 */
record Thresholds(
    float peak,
    float field,
    int fieldPercent,
    int fewestParts,
    float meanScore,
    boolean distrustsFeet) {

  /** MPI's shorter network, of four stages, gives lower peaks. */
  static Thresholds of(BodyLayout layout, boolean fourStages, PoseOptions options) {
    boolean mpi = layout == BodyLayout.MPI;
    boolean lenient = options.maximizePositives();
    double usualPeak = mpi ? (fourStages ? 0.3 : 0.6) : (lenient ? 0.02 : 0.05);
    float peak = (float) options.peakThreshold().orElse(usualPeak);
    return lenient
        ? new Thresholds(peak, 0.01f, 75, 2, 0.05f, false)
        : new Thresholds(peak, mpi ? 0.01f : 0.05f, 95, 3, 0.4f, true);
  }
}
