package org.oclvision.hog;

import static org.oclvision.hog.GeneratedHits.WINDOW;
import static org.oclvision.hog.GeneratedHits.at;
import static org.testng.Assert.assertEquals;
import static org.testng.Assert.assertNotEquals;
import static org.testng.Assert.assertThrows;
import static org.testng.Assert.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.opencv.global.opencv_objdetect;
import org.bytedeco.opencv.opencv_core.Rect;
import org.bytedeco.opencv.opencv_core.RectVector;
import org.bytedeco.opencv.opencv_core.Size;
import org.bytedeco.opencv.opencv_objdetect.HOGDescriptor;
import org.oclvision.opencv.internal.HeadlessOpenCv;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class GroupingTest {
  private static final int UNCLIPPED = 1 << 24;

  /** Quadratic work on the floods below would take many minutes. */
  private static final int HANG_MILLIS = 120_000;

  @BeforeClass
  public void loadOpenCv() {
    HeadlessOpenCv.loadHog();
  }

  @DataProvider
  public Object[] modes() {
    return new Object[] {
      Grouping.similarBoxes(2), Grouping.meanShift(0), Grouping.suppressOverlaps(0.5)
    };
  }

  @Test
  public void similarBoxesEqualOpenCvs() {
    Random random = new Random(1);
    for (int round = 0; round < 400; round++) {
      List<Hit> hits = GeneratedHits.clusters(random, 1 + random.nextInt(60), 1 + round % 25, 700);
      assertSimilarBoxesEqualOpenCvs(hits, 1 + round % 3);
    }
  }

  @Test
  public void similarBoxesEqualOpenCvsOnThinnedFloods() {
    Random random = new Random(2);
    for (double share : new double[] {1, 0.3, 0.1, 0.03, 0.01}) {
      List<Hit> hits = GeneratedHits.flood(400, 300, 8, random::nextGaussian);
      hits.removeIf(unused -> random.nextDouble() > share);
      assertSimilarBoxesEqualOpenCvs(hits, 1);
    }
  }

  /** Between these sizes only one offset is similar, so rows side by side may hold no pair. */
  @Test
  public void similarBoxesEqualOpenCvsWhereRowsInterleave() {
    for (int shift = -24; shift < 24; shift++) {
      List<Hit> hits = new ArrayList<>();
      for (int i = 0; i < 12; i++) {
        hits.add(
            i < 6 ? new Hit(50 + 8 * i, 0, 40, 60, 1, 1) : new Hit(8 * i + shift, 0, 60, 60, 1, 1));
      }
      assertSimilarBoxesEqualOpenCvs(hits, 1);
    }
  }

  @Test
  public void similarBoxesEqualOpenCvsOnSmallBoxesOfAnyShape() {
    Random random = new Random(3);
    for (int round = 0; round < 100; round++) {
      assertSimilarBoxesEqualOpenCvs(anyShapes(random), 1);
    }
  }

  @Test
  public void overlapSuppressionEqualsItsDefinition() {
    Random random = new Random(4);
    for (int round = 0; round < 40; round++) {
      List<Hit> hits =
          switch (round % 4) {
            case 0 -> anyShapes(random);
            case 1 -> GeneratedHits.flood(120, 170, 5, () -> random.nextInt(50));
            default -> GeneratedHits.clusters(random, 1 + round, 20, 700);
          };
      for (double iou : new double[] {-0.0, 0, 1e-9, 0.25, 0.5, 0.9, 1}) {
        assertEquals(
            apply(Grouping.suppressOverlaps(iou), hits), NaiveGrouping.suppressOverlaps(hits, iou));
      }
    }
  }

  @Test
  public void meanShiftEqualsItsDefinitionAndOpenCvs() {
    Random random = new Random(5);
    for (int round = 0; round < 30; round++) {
      List<Hit> hits =
          round == 0
              ? GeneratedHits.flood(140, 180, 8, random::nextDouble)
              : GeneratedHits.clusters(random, 1 + round / 2, 15, 400);
      double threshold = round % 3 * 0.35;
      List<Detection> found = apply(Grouping.meanShift(threshold), hits);
      assertNear(found, NaiveGrouping.meanShift(hits, WINDOW, threshold));
      assertNear(withoutCounts(found), openCvMeanShift(hits, threshold));
    }
  }

  @Test
  public void meanShiftWeighsFromANegativeThreshold() {
    List<Hit> low = List.of(at(72, 80, 1, -0.5), at(80, 80, 1, 2), at(800, 80, 1, 0));
    List<Hit> raised = List.of(at(72, 80, 1, 0.5), at(80, 80, 1, 3), at(800, 80, 1, 1));
    List<Detection> found = Grouping.meanShift(0).apply(low, -1, WINDOW, UNCLIPPED, UNCLIPPED);
    assertEquals(found.stream().map(Detection::hits).toList(), List.of(2, 1));
    assertNear(withoutCounts(found), openCvMeanShift(raised, 0));
    assertEquals(Grouping.meanShift(0).apply(raised, 0.5, WINDOW, UNCLIPPED, UNCLIPPED), found);
    assertEquals(apply(Grouping.meanShift(0), List.of(at(0, 0, 1, 0))), List.of());
    HogSearch.Builder endless = HogSearch.builder().threshold(Double.NEGATIVE_INFINITY);
    assertThrows(IllegalArgumentException.class, endless.grouping(Grouping.meanShift(0))::build);
  }

  @Test
  public void sharedClimbsFindOpenCvsPeaks() {
    List<Hit> hits = GeneratedHits.clusters(new Random(7), 60, 50, 3000);
    assertTrue(hits.size() > MeanShift.MAX_LONE_CLIMBS);
    assertNear(withoutCounts(apply(Grouping.meanShift(0.5), hits)), openCvMeanShift(hits, 0.5));
  }

  @Test(timeOut = HANG_MILLIS)
  public void meanShiftCopesWithAWindowAtEveryPixel() {
    List<Hit> hits = GeneratedHits.flood(200, 300, 1, new Random(8)::nextDouble);
    assertTrue(hits.size() > 100_000);
    assertEquals(countedHits(apply(Grouping.meanShift(0), hits)), hits.size());
  }

  @Test
  public void floodsAreSortedAsByComparing() {
    Random random = new Random(1);
    double[] odd = {0.0, -0.0, 1e-60, -1e-60, 1, 1 + 1e-12, 1e300, Double.NEGATIVE_INFINITY};
    for (int count : new int[] {0, 1, 100, 5000}) {
      List<Detection> boxes = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        double score = i % 3 == 0 ? odd[random.nextInt(odd.length)] : random.nextGaussian();
        boxes.add(new Detection(i, random.nextInt(9), 64, 128, score, 1));
      }
      assertEquals(BestFirst.sorted(boxes), boxes.stream().sorted(Detection::bestFirst).toList());
    }
  }

  @Test
  public void onlySimilarBoxesLosesALoneHit() {
    List<Hit> lone = List.of(at(8, 16, 1, 0.5));
    List<Detection> kept = List.of(new Detection(8, 16, 64, 128, 0.5, 1));
    assertEquals(apply(Grouping.similarBoxes(1), lone), List.of());
    assertEquals(apply(Grouping.similarBoxes(0), lone), kept);
    assertEquals(apply(Grouping.suppressOverlaps(0.5), lone), kept);
  }

  @Test
  public void boxesAreClippedAfterGroupingAndSortedAfterClipping() {
    List<Hit> edge = List.of(at(-16, -8, 1, 1), at(0, -8, 1, 3), at(4, -8, 1, 2));
    assertEquals(
        Grouping.similarBoxes(2).apply(edge, 0, WINDOW, 500, 100),
        List.of(new Detection(0, 0, 60, 100, 3, 3)));
    List<Hit> ties =
        List.of(
            at(30, -9, 1, 1), at(20, -1, 1, 1), at(-64, 0, 1, 9), at(5, 7, 1, 1), at(50, 9, 1, 2));
    assertEquals(
        Grouping.none().apply(ties, 0, WINDOW, 500, 500).stream().map(Detection::x).toList(),
        List.of(50, 20, 30, 5));
  }

  @Test(dataProvider = "modes")
  public void noHitsGiveNoBoxes(Grouping grouping) {
    assertEquals(apply(grouping, List.of()), List.of());
  }

  @Test(dataProvider = "modes", timeOut = HANG_MILLIS)
  public void aFloodAccountsForEveryHit(Grouping grouping) {
    Random random = new Random(6);
    List<Hit> hits = GeneratedHits.flood(1920, 1080, 8, random::nextDouble);
    assertTrue(hits.size() > 240_000);
    assertEquals(countedHits(apply(grouping, hits)), hits.size());
  }

  @Test(dataProvider = "modes", timeOut = HANG_MILLIS)
  public void identicalBoxesBecomeOne(Grouping grouping) {
    List<Hit> hits = new ArrayList<>(Collections.nCopies(200_000, at(0, 0, 1, 2)));
    hits.addAll(Collections.nCopies(200_000, at(56, 0, 1, 1)));
    List<Detection> found = apply(grouping, hits);
    assertEquals(found.stream().map(Detection::x).toList(), List.of(0, 56));
    assertEquals(found.stream().map(Detection::hits).toList(), List.of(200_000, 200_000));
  }

  @Test(dataProvider = "modes", timeOut = HANG_MILLIS)
  public void manyClustersStayApart(Grouping grouping) {
    List<Hit> hits = new ArrayList<>();
    for (int i = 0; i < 3 * 60_000; i++) {
      hits.add(at(i % 900 / 3 * 100 + i % 3 * 4, i / 900 * 200, 1, 1));
    }
    List<Detection> found = apply(grouping, hits);
    assertEquals(found.size(), 60_000);
    assertTrue(found.stream().allMatch(box -> box.hits() == 3));
  }

  @Test
  public void modesAreValuesWithCheckedArguments() {
    assertEquals(Grouping.similarBoxes(2), Grouping.similarBoxes(2));
    assertNotEquals(Grouping.similarBoxes(2), Grouping.meanShift(2));
    assertThrows(IllegalArgumentException.class, () -> Grouping.similarBoxes(-1));
    assertThrows(IllegalArgumentException.class, () -> Grouping.meanShift(Double.NaN));
    assertThrows(IllegalArgumentException.class, () -> Grouping.suppressOverlaps(50));
    assertThrows(IllegalArgumentException.class, () -> Grouping.suppressOverlaps(Double.NaN));
  }

  private static List<Detection> apply(Grouping grouping, List<Hit> hits) {
    return grouping.apply(hits, 0, WINDOW, UNCLIPPED, UNCLIPPED);
  }

  private static int countedHits(List<Detection> found) {
    return found.stream().mapToInt(Detection::hits).sum();
  }

  /** Small enough that differences often equal the tolerance exactly. */
  private static List<Hit> anyShapes(Random random) {
    List<Hit> hits = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      int width = 1 + random.nextInt(25);
      int height = 1 + random.nextInt(25);
      hits.add(
          new Hit(random.nextInt(25), random.nextInt(25), width, height, 1, random.nextInt(9)));
    }
    return hits;
  }

  private static void assertSimilarBoxesEqualOpenCvs(List<Hit> hits, int threshold) {
    try (PointerScope unused = new PointerScope()) {
      RectVector boxes = boxes(hits);
      DoublePointer scores = new DoublePointer(hits.stream().mapToDouble(Hit::score).toArray());
      new HOGDescriptor().groupRectangles(boxes, scores, threshold, 0.2);
      assertEquals(
          withoutCounts(apply(Grouping.similarBoxes(threshold), hits)), detections(boxes, scores));
    }
  }

  private static List<Detection> openCvMeanShift(List<Hit> hits, double threshold) {
    try (PointerScope unused = new PointerScope()) {
      RectVector boxes = boxes(hits);
      DoublePointer scores = new DoublePointer(hits.stream().mapToDouble(Hit::score).toArray());
      DoublePointer scales = new DoublePointer(hits.stream().mapToDouble(Hit::scale).toArray());
      opencv_objdetect.groupRectangles_meanshift(
          boxes, scores, scales, threshold, new Size(64, 128));
      return detections(boxes, scores);
    }
  }

  private static RectVector boxes(List<Hit> hits) {
    return new RectVector(
        hits.stream().map(h -> new Rect(h.x(), h.y(), h.width(), h.height())).toArray(Rect[]::new));
  }

  private static List<Detection> detections(RectVector boxes, DoublePointer scores) {
    List<Detection> found = new ArrayList<>();
    for (int i = 0; i < boxes.size(); i++) {
      Rect box = boxes.get(i);
      found.add(new Detection(box.x(), box.y(), box.width(), box.height(), scores.get(i), 0));
    }
    found.sort(Detection::bestFirst);
    return found;
  }

  private static List<Detection> withoutCounts(List<Detection> found) {
    return found.stream()
        .map(box -> new Detection(box.x(), box.y(), box.width(), box.height(), box.score(), 0))
        .toList();
  }

  private static void assertNear(List<Detection> found, List<Detection> expected) {
    OpenCvHog.assertNearBoxes(found, expected, 1e-5);
    assertEquals(sortedCounts(found), sortedCounts(expected));
  }

  private static List<Integer> sortedCounts(List<Detection> found) {
    return found.stream().map(Detection::hits).sorted().toList();
  }
}
