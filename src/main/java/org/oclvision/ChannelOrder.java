package org.oclvision;

/** What a pixel's channels mean, in the order in which they are stored. X is an unused channel. */
public enum ChannelOrder {
  GRAY("Y"),
  GRAY_ALPHA("YA"),
  BGR("BGR"),
  RGB("RGB"),
  BGRA("BGRA"),
  RGBA("RGBA"),
  ABGR("ABGR"),
  ARGB("ARGB"),
  BGRX("BGRX"),
  RGBX("RGBX");

  private final String letters;

  ChannelOrder(String letters) {
    this.letters = letters;
  }

  public int count() {
    return letters.length();
  }

  public boolean isGray() {
    return letters.charAt(0) == 'Y';
  }

  /** The position of red. For grey pixels that is the grey channel, as it is for green and blue. */
  public int red() {
    return isGray() ? 0 : letters.indexOf('R');
  }

  public int green() {
    return isGray() ? 0 : letters.indexOf('G');
  }

  public int blue() {
    return isGray() ? 0 : letters.indexOf('B');
  }

  /** The position of alpha, or -1. */
  public int alpha() {
    return letters.indexOf('A');
  }
}
