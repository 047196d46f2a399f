package org.oclvision.hog;

/**
 * A box in the image's pixels. It includes the margin that the detector was trained with, so it is
 * larger than the object.
 *
 * @param score the SVM's score; for a group, that of its best hit, or its mean-shift density
 * @param hits how many windows this box stands for
 */
public record Detection(int x, int y, int width, int height, double score, int hits) {}
