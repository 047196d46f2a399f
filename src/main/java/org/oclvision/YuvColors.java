package org.oclvision;

/**
 * What the samples of a {@link YuvImage} mean: an ITU-R matrix, and a range. Limited range has
 * black at 16 and white at 235; full range has them at 0 and 255.
 */
public enum YuvColors {
  /** Standard-definition video, most webcams, and OpenCV's {@code cvtColor}. */
  BT601_LIMITED,
  /** JPEG, Motion JPEG and Android's cameras. */
  BT601_FULL,
  /** HD video. */
  BT709_LIMITED,
  BT709_FULL,
  /** UHD video. Only the matrix is applied: primaries and transfer stay as they are. */
  BT2020_LIMITED,
  BT2020_FULL
}
