package org.oclvision.net.launch;

import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Window;

/**
 * The sizes of a convolution or a pooling. Tap k of output position p lies at {@code p * stride -
 * padBefore + k * dilation} in the input.
 *
 * @param pooled whether only the largest of each 2x2 outputs is kept; the output's sizes are even
 */
public record Geometry(
    int batch,
    int inputHeight,
    int inputWidth,
    int outputHeight,
    int outputWidth,
    Window rows,
    Window columns,
    boolean pooled) {

  /** From NCHW shapes. */
  public static Geometry of(Shape input, Shape output, Window rows, Window columns) {
    return new Geometry(
        input.size(0),
        input.size(2),
        input.size(3),
        output.size(2),
        output.size(3),
        rows,
        columns,
        false);
  }

  /** Of the convolution whose outputs, once pooled, are as many as this one's. */
  public Geometry beforePooling() {
    return new Geometry(
        batch, inputHeight, inputWidth, 2 * outputHeight, 2 * outputWidth, rows, columns, true);
  }

  /** Of the whole batch. */
  public int outputPixels() {
    return batch * outputHeight * outputWidth;
  }

  public int taps() {
    return rows.kernel() * columns.kernel();
  }

  /** The struct of kernels/net/slot.h. */
  public int[] toWords() {
    return new int[] {
      batch,
      inputHeight,
      outputHeight,
      rows.kernel(),
      rows.stride(),
      rows.dilation(),
      rows.padBefore(),
      rows.padAfter(),
      inputWidth,
      outputWidth,
      columns.kernel(),
      columns.stride(),
      columns.dilation(),
      columns.padBefore(),
      columns.padAfter()
    };
  }
}
