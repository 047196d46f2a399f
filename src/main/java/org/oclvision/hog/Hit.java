package org.oclvision.hog;

/**
 * A window that passed the threshold, in the image's pixels and not yet clipped to the image.
 *
 * @param scale by how much the image was shrunk for this window
 */
record Hit(int x, int y, int width, int height, double scale, double score) {
  Detection standingFor(int hits) {
    return new Detection(x, y, width, height, score, hits);
  }
}
