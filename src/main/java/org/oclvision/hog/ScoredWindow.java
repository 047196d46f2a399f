package org.oclvision.hog;

/** A window at the image's own scale: its top left pixel, and the SVM's score. */
public record ScoredWindow(int x, int y, double score) {}
