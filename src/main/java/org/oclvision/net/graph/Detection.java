package org.oclvision.net.graph;

/**
 * SSD's last step: decodes boxes, suppresses overlaps within each class and keeps the best. The
 * inputs are offsets, scores and priors.
 *
 * @param candidates how many of a class's best boxes take part in its suppression
 * @param kept how many boxes an image has room for
 * @param decay scales the overlap threshold after each kept box, while that is above 0.5
 */
public record Detection(
    int priors,
    int classes,
    int background,
    boolean sharedBoxes,
    Coding coding,
    boolean usesVariances,
    boolean clips,
    int candidates,
    int kept,
    float scoreThreshold,
    float overlapThreshold,
    float decay)
    implements Operation {

  /** The numbers in a row of the result: image, class, score and four corner coordinates. */
  public static final int ROW = 7;

  /** How offsets move a prior. Kernels know each as CODING_ and its name. */
  public enum Coding {
    CORNER,
    CENTER_SIZE,
    CORNER_SIZE
  }
}
