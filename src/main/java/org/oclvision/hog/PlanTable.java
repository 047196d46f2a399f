package org.oclvision.hog;

import static org.oclvision.internal.Integers.ceilDiv;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.oclvision.hog.WindowLayout.Axis;

/** Turns a layout into the table of kernels/hog/plan.h, and into passes over its layers. */
final class PlanTable {
  private static final int SAMPLE_VALUES = 256;
  private static final int LAYER_WORDS = 14;
  private static final int MAX_LAYERS = 1 << 22;
  private static final int MAX_TAPS = 1 << 26;

  /**
   * Blocks that go to another device travel in passes of 1 MiB, or of one layer if it is larger.
   */
  private static final long SENT_PASS_VALUES = 1 << 18;

  /** Bands repeat some rows, so only a level of more than 256 MiB is sent in them. */
  private static final long SENT_BAND_VALUES = 1 << 26;

  /** What becomes of the blocks. */
  enum Use {
    DESCRIBED,
    SCORED,
    SENT
  }

  record Pass(int firstLayer, int layers, int makingGroups, int usingGroups, int values) {}

  private record Line(int imageSize, int size, int padding) {}

  private final HogProgram program;
  private final HogGeometry geometry;
  private final WindowLayout.Request request;
  private final Use use;
  private final List<Layer> layers = new ArrayList<>();
  private final List<Pass> passes = new ArrayList<>();
  private final Map<Line, Integer> tapStarts = new HashMap<>();
  private final IntBuffer head;
  private IntStream.Builder taps = IntStream.builder();
  private int tapCount;
  private long blockValues;

  PlanTable(HogProgram program, WindowLayout layout, Use use) {
    this.program = program;
    this.geometry = program.geometry();
    this.request = layout.request();
    this.use = use;
    long bandValues = use == Use.SENT ? SENT_BAND_VALUES : program.bandValues();

    for (WindowLayout.Grid grid : layout.grids()) {
      Layer.split(grid, geometry, bandValues, this::add);
    }
    long passValues = use == Use.SENT ? SENT_PASS_VALUES : program.passValues(firstLevelValues());
    head = IntBuffer.allocate(SAMPLE_VALUES + layers.size() * LAYER_WORDS);
    for (int sample = 0; sample < SAMPLE_VALUES; sample++) {
      head.put(Float.floatToIntBits((float) Math.sqrt(sample)));
    }
    for (int first = 0, end; first < layers.size(); first = end) {
      long values = valuesOf(layers.get(first));
      for (end = first + 1; end < layers.size(); end++) {
        values += valuesOf(layers.get(end));
        if (values > passValues) {
          break;
        }
      }
      addPass(first, layers.subList(first, end));
    }
  }

  /** Can be asked for once, since the taps are then let go. */
  int[] words() {
    IntStream all = IntStream.concat(IntStream.of(head.array()), taps.build());
    taps = IntStream.builder();
    return all.toArray();
  }

  /** All that scoring reads. */
  int[] wordsWithoutTaps() {
    return head.array();
  }

  List<Pass> passes() {
    return passes;
  }

  long blockBytes() {
    return blockValues * Float.BYTES;
  }

  private void add(Layer layer) {
    requireWithin(layers.size() + 1, MAX_LAYERS, "separate sets of windows");
    layers.add(layer);
  }

  private long firstLevelValues() {
    return layers.stream()
        .filter(layer -> layer.grid().scale() == 1)
        .mapToLong(this::valuesOf)
        .sum();
  }

  private long valuesOf(Layer layer) {
    return layer.blocks() * geometry.blockLength();
  }

  private void addPass(int firstLayer, List<Layer> members) {
    TileShape tile = program.tile();
    long tileRows = 0;
    for (Layer layer : members) {
      tileRows += (long) tile.across(layer.x().blocks()) * layer.y().blocks();
    }
    int longestStrip = tile.stripRows(tileRows);
    int makingGroups = 0;
    int usingGroups = 0;
    long values = 0;
    for (Layer layer : members) {
      int strips = ceilDiv(layer.y().blocks(), longestStrip);
      int stripRows = ceilDiv(layer.y().blocks(), strips);
      head.put(makingGroups).put(usingGroups);
      put(layer, stripRows, (int) values);
      makingGroups += tile.across(layer.x().blocks()) * ceilDiv(layer.y().blocks(), stripRows);
      usingGroups +=
          use == Use.DESCRIBED
              ? layer.x().windows() * layer.y().windows()
              : program.scoreGroups(layer);
      values += valuesOf(layer);
      blockValues = Math.max(blockValues, values + program.valuesReadPast(layer));
      requireWithin(blockValues, Integer.MAX_VALUE, "block values in one row of windows");
    }
    if (use == Use.SENT || (use == Use.SCORED && program.isPipelined())) {
      usingGroups = 1;
    }
    passes.add(new Pass(firstLayer, members.size(), makingGroups, usingGroups, (int) values));
  }

  private void put(Layer layer, int stripRows, int firstValue) {
    Axis x = layer.grid().x();
    Axis y = layer.grid().y();
    int left = x.positionOf(layer.x().first()) + x.padding();
    int top = y.positionOf(layer.y().first()) + y.padding();
    // OpenCV takes four columns at a time, and breaks ties the other way in those that remain.
    int lateTies = (x.size() + 2 * x.padding()) & -4;
    head.put(tapsOf(request.width(), x) + left)
        .put(tapsOf(request.height(), y) + top)
        .put(lateTies - left)
        .put(layer.x().blocks())
        .put(layer.y().blocks())
        .put(stripRows)
        .put(firstValue)
        .put(layer.x().step())
        .put(layer.y().step())
        .put(layer.firstWindow())
        .put(layer.x().period())
        .put(layer.y().period() * x.count());
  }

  /** Where an axis's taps start, which is one pixel before its padding. */
  private int tapsOf(int imageSize, Axis axis) {
    return tapStarts.computeIfAbsent(
        new Line(imageSize, axis.size(), axis.padding()),
        line -> {
          int start = head.capacity() + tapCount;
          tapCount += line.size + 2 * line.padding + 2;
          requireWithin(tapCount, MAX_TAPS, "rows and columns in all levels");
          for (int pixel = -line.padding - 1; pixel <= line.size + line.padding; pixel++) {
            taps.add(tap(mirrored(pixel, line.size), line.size, imageSize));
          }
          return start;
        });
  }

  private static int mirrored(int pixel, int size) {
    int period = Math.max(1, 2 * size - 2);
    int folded = Math.floorMod(pixel, period);
    return folded < size ? folded : period - folded;
  }

  /** With OpenCV's own roundings, since halves of a 256th are common and decide a pixel's value. */
  private static int tap(int pixel, int size, int imageSize) {
    double position = 1 / ((double) size / imageSize) * (pixel + 0.5) - 0.5;
    position = Math.max(0, Math.min(imageSize - 1, position));
    int before = Math.max(0, Math.min(imageSize - 2, (int) position));
    return before << 9 | (int) Math.rint(256 * (position - before));
  }

  private static void requireWithin(long count, int limit, String what) {
    if (count > limit) {
      throw new IllegalArgumentException("the search is past the limit of " + limit + " " + what);
    }
  }
}
