package org.oclvision.net;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Grows a seeded graph of image layers, with branches and awkward channel counts. */
abstract class RandomGraph {
  private static final int LAYERS = 12;

  record Image(String name, int channels, int height, int width) {
    Image renamed(String other) {
      return new Image(other, channels, height, width);
    }

    Image withChannels(String other, int count) {
      return new Image(other, count, height, width);
    }

    boolean isAsLargeAs(Image other) {
      return height == other.height && width == other.width;
    }
  }

  final int seed;
  final Random random;
  final int batch;
  final Image input;
  private final List<Image> images = new ArrayList<>();
  private final Set<String> compared = new LinkedHashSet<>();
  private int names;

  RandomGraph(int seed) {
    this.seed = seed;
    random = new Random(seed * 7919L);
    batch = oneOf(1, 1, 2, 3);
    input = new Image("input", oneOf(1, 3, 4, 8, 11), between(9, 22), between(9, 22));
  }

  /** Each makes an image from another. */
  abstract List<UnaryOperator<Image>> layers();

  /** Ends a branch with layers whose results are not images, and names the last. */
  abstract String ending(Image x);

  abstract Image convolution(Image x);

  abstract ModelFile write(List<String> outputs);

  /** Consecutive seeds start with different kinds, so that a few of them cover all. */
  final ModelFile grow() {
    List<UnaryOperator<Image>> layers = layers();
    images.add(input);
    for (int i = 0; i < LAYERS; i++) {
      Image x =
          images.get(random.nextInt(4) > 0 ? images.size() - 1 : random.nextInt(images.size()));
      int kind =
          i % 3 == 1 ? (seed * LAYERS / 3 + i / 3) % layers.size() : random.nextInt(layers.size());
      Image result =
          i % 3 == 0 && random.nextInt(4) > 0 ? convolution(x) : layers.get(kind).apply(x);
      if (random.nextInt(6) > 0) {
        compared.remove(x.name);
      }
      compared.add(result.name);
      images.add(result);
    }
    compared.add(ending(images.get(images.size() - 1)));
    return write(outputs());
  }

  final List<String> outputs() {
    return List.copyOf(compared);
  }

  final List<Integer> inputShape() {
    return List.of(batch, input.channels, input.height, input.width);
  }

  /** An image of the same size, and of the same channels if asked. It may be {@code x} itself. */
  final Image partner(Image x, boolean sameChannels) {
    List<Image> alike =
        images.stream()
            .filter(
                other -> other.isAsLargeAs(x) && (!sameChannels || other.channels == x.channels))
            .toList();
    return alike.isEmpty() ? x : alike.get(random.nextInt(alike.size()));
  }

  final int groupsFor(int channels) {
    int groups = oneOf(1, 1, 1, 2, 3, channels);
    return channels % groups == 0 ? groups : 1;
  }

  final int outputsFor(int channels, int groups) {
    return groups == 1
        ? oneOf(1, 5, 8, 16, 19, 24, channels)
        : groups * (groups == channels ? oneOf(1, 1, 2) : between(1, 9));
  }

  final String name() {
    return "n" + names++;
  }

  final int between(int least, int most) {
    return least + random.nextInt(most - least + 1);
  }

  @SafeVarargs
  final <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
