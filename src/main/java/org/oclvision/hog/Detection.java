package org.oclvision.hog;

/**
 * A box in the image's pixels. It includes the margin that the detector was trained with, so it is
 * larger than the object.
 *
 * @param score the SVM's score; for a group, that of its best hit, or its mean-shift density
 * @param hits how many windows this box stands for
 */
public record Detection(int x, int y, int width, int height, double score, int hits) {
  /** The order of results: by falling score, then by y, x, width and height. */
  static int bestFirst(Detection a, Detection b) {
    if (a.score != b.score) {
      return Double.compare(b.score, a.score);
    }
    if (a.y != b.y) {
      return Integer.compare(a.y, b.y);
    }
    if (a.x != b.x) {
      return Integer.compare(a.x, b.x);
    }
    return a.width != b.width
        ? Integer.compare(a.width, b.width)
        : Integer.compare(a.height, b.height);
  }
}
