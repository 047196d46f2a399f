package org.oclvision.pose;

/**
 * Where a part of a body is, in the image's pixels.
 *
 * @param score the height of the heatmap's peak, from about 0 to 1
 */
public record Keypoint(BodyPart part, float x, float y, float score) {}
