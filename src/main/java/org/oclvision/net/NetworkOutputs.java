package org.oclvision.net;

import java.util.Collections;
import java.util.Map;

/** The blobs of one forward pass. No later pass changes them. Closing this closes them all. */
public final class NetworkOutputs implements AutoCloseable {
  private final Map<String, Blob> blobs;

  NetworkOutputs(Map<String, Blob> blobs) {
    this.blobs = Collections.unmodifiableMap(blobs);
  }

  /** One of the blobs that the pass was asked for. */
  public Blob blob(String name) {
    Blob blob = blobs.get(name);
    if (blob == null) {
      throw new IllegalArgumentException(
          "this pass computed " + blobs.keySet() + "; to get \"" + name + "\", name it in forward");
    }
    return blob;
  }

  /** The blob of a pass that has exactly one. */
  public Blob blob() {
    if (blobs.size() != 1) {
      throw new IllegalStateException("this pass computed " + blobs.keySet() + "; name one");
    }
    return blobs.values().iterator().next();
  }

  /** By name, in the order in which they were asked for. */
  public Map<String, Blob> asMap() {
    return blobs;
  }

  @Override
  public void close() {
    blobs.values().forEach(Blob::close);
  }
}
