package org.oclvision.net.convolution;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.oclvision.net.graph.Activation;
import org.oclvision.net.graph.Filter;
import org.oclvision.net.launch.Geometry;
import org.oclvision.net.launch.Slot;

/**
 * {@code output = activation(filter(inputs) + bias + residual) + lateResidual}. The output overlaps
 * nothing that is read. It is never depthwise.
 *
 * @param inputs their channels, one after another, are the filter's; a filter with several groups
 *     has exactly one
 */
public record Convolution(
    Geometry geometry,
    List<Slot> inputs,
    Slot output,
    Filter filter,
    @Nullable Slot residual,
    Activation activation,
    @Nullable Slot lateResidual) {

  public List<Integer> inputChannels() {
    return inputs.stream().map(Slot::channels).toList();
  }
}
