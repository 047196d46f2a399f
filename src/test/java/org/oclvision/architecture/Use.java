package org.oclvision.architecture;

/** That one class or file names another. */
record Use(String user, String used) {
  @Override
  public String toString() {
    return user + " -> " + used;
  }
}
