package org.oclvision.pose;

import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.Region;
import org.oclvision.internal.launch.Arguments;
import org.oclvision.net.Blob;

/**
 * Turns the output of a pose network that you ran yourself into people. Thread-safe.
 *
 * <p>An output is 1 x channels x rows x columns, and its channels tell the {@link BodyLayout}. The
 * input is taken to have been 8 times as wide and high, with the image zoomed to fit into its top
 * left corner.
 */
public final class PoseDecoder implements AutoCloseable {
  private final Session session;
  private final MapReader reader;

  private PoseDecoder(Session session) {
    this.session = session;
    this.reader = new MapReader(session, "pose decoder");
  }

  public static PoseDecoder create(Accelerator accelerator) {
    return new PoseDecoder(Internals.session(accelerator));
  }

  /** With {@link PoseOptions#defaults()}. */
  public List<Person> decode(Blob output, int imageWidth, int imageHeight) {
    return analyze(List.of(output), imageWidth, imageHeight, PoseOptions.defaults()).people();
  }

  /**
   * Merges the outputs of one or more scales, the largest first. Their shapes stand in for the
   * options' resolution and scales.
   */
  public PoseAnalysis analyze(
      List<Blob> outputs, int imageWidth, int imageHeight, PoseOptions options) {
    Framing framing =
        new Framing(imageWidth, imageHeight, outputs.stream().map(PoseDecoder::inputOf).toList());
    BodyLayout layout = layoutOf(outputs);
    return session.call(
        "pose decoding",
        call -> {
          Cells cells = Cells.borrow(call, layout, framing);
          for (int scale = 0; scale < outputs.size(); scale++) {
            Region output = call.read(Arguments.memoryOf(outputs.get(scale)));
            call.job().copy(output, cells.channels(call, scale, 0, layout.channels()));
          }
          return reader.read(call, cells, Thresholds.of(layout, false, options), options);
        });
  }

  /** Waits for calls in flight, and releases the kernels. Repeatable. */
  @Override
  public void close() {
    reader.close();
  }

  private static Framing.Input inputOf(Blob output) {
    if (output.shape().size() != 4
        || output.size(0) != 1
        || Math.max(output.size(2), output.size(3)) > PoseOptions.MAX_SIDE / Framing.STRIDE) {
      throw new IllegalArgumentException(
          "a pose network's output is 1 x channels x rows x columns, with sides up to %s, unlike a %s"
              .formatted(PoseOptions.MAX_SIDE / Framing.STRIDE, output));
    }
    return new Framing.Input(output.size(3) * Framing.STRIDE, output.size(2) * Framing.STRIDE);
  }

  private static BodyLayout layoutOf(List<Blob> outputs) {
    List<Integer> channels = outputs.stream().map(output -> output.size(1)).distinct().toList();
    return BodyLayout.withChannels(channels.size() == 1 ? channels.get(0) : 0)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "no body layout has %s channels; %s"
                        .formatted(channels, BodyLayout.describeAll())));
  }
}
