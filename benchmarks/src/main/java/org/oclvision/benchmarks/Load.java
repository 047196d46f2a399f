package org.oclvision.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.oclvision.cli.support.Size;

/**
 * How large a job is.
 *
 * @param pixels of its largest image, or of all its batch
 * @param amount what its time should be proportional to: pixels, hits, people or items
 */
record Load(String label, long pixels, long amount) {
  static Load of(Size size) {
    long pixels = (long) size.width() * size.height();
    return new Load(size.toString(), pixels, pixels);
  }

  static Load counting(int count, String things, Size size) {
    return new Load(count + "-" + things, of(size).pixels, count);
  }

  /** An NCHW shape. */
  static Load of(List<Integer> shape) {
    long pixels = (long) shape.get(0) * shape.get(2) * shape.get(3);
    return new Load(shape.stream().map(String::valueOf).collect(joining("x")), pixels, pixels);
  }
}
