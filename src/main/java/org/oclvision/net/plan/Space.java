package org.oclvision.net.plan;

import java.util.ArrayList;
import java.util.List;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.launch.Buffer;

/**
 * The positions that a launch runs over, for views of one shape, as kernels/net/view.h has them.
 * Axes that are contiguous in every view become one.
 */
final class Space {
  private final int count;

  /** Innermost first. Each stands for itself and the axes that were merged into it. */
  private final List<Integer> axes = new ArrayList<>();

  private final List<Integer> sizes = new ArrayList<>();

  /** Neighbouring work-items are neighbours in {@code output}. */
  Space(View output, View... inputs) {
    Shape shape = output.shape();
    count = shape.count();
    List<View> views = new ArrayList<>(List.of(inputs));
    views.add(output);
    List<Integer> nesting = output.strides().nesting();
    for (int i = nesting.size() - 1; i >= 0; i--) {
      int axis = nesting.get(i);
      int last = axes.size() - 1;
      if (last >= 0 && views.stream().allMatch(view -> continues(view, last, axis))) {
        sizes.set(last, sizes.get(last) * shape.size(axis));
      } else if (shape.size(axis) > 1) {
        axes.add(axis);
        sizes.add(shape.size(axis));
      }
    }
  }

  private boolean continues(View view, int inner, int axis) {
    return view.strides().step(axis)
        == (long) view.strides().step(axes.get(inner)) * sizes.get(inner);
  }

  int count() {
    return count;
  }

  int[] toWords() {
    return words(count, sizes.size(), sizes);
  }

  Buffer.Relative wordsOf(View view) {
    List<Integer> steps = axes.stream().map(view.strides()::step).toList();
    return new Buffer.Relative(
        view.buffer(), words(view.strides().offset(), view.half() ? 1 : 0, steps));
  }

  private static int[] words(int first, int second, List<Integer> perAxis) {
    int[] words = new int[2 + Shape.MAX_RANK];
    words[0] = first;
    words[1] = second;
    for (int axis = 0; axis < perAxis.size(); axis++) {
      words[2 + axis] = perAxis.get(axis);
    }
    return words;
  }
}
