package org.oclvision.pose;

import java.util.List;
import org.oclvision.HostImage;

/**
 * The people in an image, and what they were assembled from.
 *
 * @param candidates every peak, whether or not a person has it: part by part, in row order
 * @param netWidth of the network's input at the first scale, and so of the heatmaps
 * @param pixelSize the image's pixels for each of the network's; both have the same top left corner
 * @param heatmaps float images of the layout's channels if {@link PoseOptions#heatmaps()} asked for
 *     them, or else none
 */
public record PoseAnalysis(
    BodyLayout layout,
    List<Person> people,
    List<Keypoint> candidates,
    int netWidth,
    int netHeight,
    double pixelSize,
    List<HostImage> heatmaps) {
  /** Copies the lists. */
  public PoseAnalysis {
    people = List.copyOf(people);
    candidates = List.copyOf(candidates);
    heatmaps = List.copyOf(heatmaps);
  }
}
