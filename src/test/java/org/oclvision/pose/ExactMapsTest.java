package org.oclvision.pose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.oclvision.Accelerator;
import org.oclvision.Schedule;
import org.oclvision.internal.Internals;
import org.oclvision.internal.Session;
import org.oclvision.internal.launch.Arguments;
import org.oclvision.net.Blob;
import org.oclvision.pose.ExactMaps.Output;
import org.oclvision.pose.ExactMaps.Peak;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

/** The kernels beside a float64 evaluation of OpenPose's rules. */
public class ExactMapsTest {
  private static final BodyLayout LAYOUT = BodyLayout.COCO;

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void oneScale(Schedule schedule) {
    assertExact(TestDevices.with(schedule), 640, 427, noise(1, 1, 22, 14));
  }

  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void threeScales(Schedule schedule) {
    assertExact(TestDevices.with(schedule), 500, 375, noise(2, 1, 24, 18, 18, 12, 12, 8));
  }

  /** Far columns show positions that were computed with too few bits. */
  @Test
  public void wideMapsAreWithinTheSameBound() {
    assertMapsExact(TestDevices.best(), 9000, 60, noise(3, 1, 400, 4, 302, 4, 198, 2));
  }

  @Test(groups = "slow", dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void eightScales(Schedule schedule) {
    List<Output> outputs = noise(4, 1, 20, 20, 18, 18, 16, 16, 14, 14, 12, 12, 10, 10, 8, 8, 6, 6);
    assertExact(TestDevices.with(schedule), 300, 300, outputs);
  }

  /** Here no cell reaches the threshold, and only the filter's overshoot makes peaks. */
  @Test(dataProvider = "schedules", dataProviderClass = TestDevices.class)
  public void skipsNoTileThatHasAPeak(Schedule schedule) {
    assertExact(TestDevices.with(schedule), 176, 112, noise(5, 0.02, 22, 14));
  }

  /** Sizes are columns and rows, scale after scale. */
  static List<Output> noise(long seed, double amplitude, int... sizes) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Output> outputs = new ArrayList<>();
    for (int i = 0; i < sizes.length; i += 2) {
      float[] values = new float[LAYOUT.channels() * sizes[i] * sizes[i + 1]];
      for (int cell = 0; cell < values.length; cell++) {
        values[cell] = (float) random.nextDouble(-amplitude, amplitude);
      }
      outputs.add(new Output(values, sizes[i], sizes[i + 1]));
    }
    return outputs;
  }

  static void assertExact(Accelerator accelerator, int width, int height, List<Output> outputs) {
    ExactMaps exact = assertMapsExact(accelerator, width, height, outputs);
    for (boolean lenient : new boolean[] {false, true}) {
      var options = PoseOptions.builder().maximizePositives(lenient).peakThreshold(0.02).build();
      Thresholds thresholds = Thresholds.of(LAYOUT, false, options);
      Candidates found = search(accelerator, width, height, outputs, thresholds);
      List<Peak> peaks = new ArrayList<>();
      for (int part = 0; part < LAYOUT.parts().size(); part++) {
        peaks.addAll(exact.peaks(part, thresholds.peak()));
      }
      assertPeaks(found.peaks(), peaks, exact.pixelSize());
      assertLinks(found.links(), peaks, exact, thresholds);
    }
  }

  private static ExactMaps assertMapsExact(
      Accelerator accelerator, int width, int height, List<Output> outputs) {
    ExactMaps exact = new ExactMaps(LAYOUT, outputs, width, height);
    List<Blob> blobs = outputs.stream().map(output -> upload(accelerator, output)).toList();
    try (PoseDecoder decoder = PoseDecoder.create(accelerator)) {
      var options = PoseOptions.builder().heatmaps(true).peakThreshold(1).build();
      PoseAnalysis analysis = decoder.analyze(blobs, width, height, options);
      assertThat(analysis.pixelSize()).isEqualTo(exact.pixelSize());
      assertThat(analysis.heatmaps()).hasSize(LAYOUT.channels());
      double worst = 0;
      for (int channel = 0; channel < LAYOUT.channels(); channel++) {
        float[] found = analysis.heatmaps().get(channel).toFloatArray();
        for (int i = 0; i < found.length; i++) {
          worst = Math.max(worst, Math.abs(found[i] - exact.channel(channel)[i]));
        }
      }
      assertThat(worst).isLessThan(1e-5);
    } finally {
      blobs.forEach(Blob::close);
    }
    return exact;
  }

  private static void assertPeaks(List<Keypoint> found, List<Peak> peaks, double pixelSize) {
    assertThat(found).isNotEmpty().hasSameSizeAs(peaks);
    for (int i = 0; i < peaks.size(); i++) {
      Peak peak = peaks.get(i);
      assertThat(found.get(i).part()).isEqualTo(LAYOUT.parts().get(peak.part()));
      assertThat(found.get(i).x() / pixelSize).isCloseTo(peak.x(), within(1e-3));
      assertThat(found.get(i).y() / pixelSize).isCloseTo(peak.y(), within(1e-3));
      assertThat((double) found.get(i).score()).isCloseTo(peak.score(), within(1e-5));
    }
  }

  /** A sample that lies on the edge between two pixels may fall to either. */
  private static void assertLinks(
      List<Candidates.Link> links, List<Peak> peaks, ExactMaps exact, Thresholds thresholds) {
    Map<List<Integer>, Float> found = new HashMap<>();
    links.forEach(link -> found.put(List.of(link.kind(), link.from(), link.to()), link.score()));
    assertThat(found).hasSameSizeAs(links);
    int same = 0;
    int expected = 0;
    for (int kind = 0; kind < LAYOUT.limbs().size(); kind++) {
      BodyLayout.Limb limb = LAYOUT.limbs().get(kind);
      for (int a = 0; a < peaks.size(); a++) {
        for (int b = 0; b < peaks.size() && peaks.get(a).part() == limb.from(); b++) {
          if (peaks.get(b).part() == limb.to()) {
            double score = exact.limbScore(limb, peaks.get(a), peaks.get(b), thresholds).orElse(-1);
            expected += score > 0 ? 1 : 0;
            same += Math.abs(found.getOrDefault(List.of(kind, a, b), 9f) - score) < 1e-4 ? 1 : 0;
          }
        }
      }
    }
    assertThat(same).isGreaterThanOrEqualTo(Math.max(expected, links.size()) - expected / 200);
  }

  private static Candidates search(
      Accelerator accelerator, int width, int height, List<Output> outputs, Thresholds thresholds) {
    Session session = Internals.session(accelerator);
    List<Framing.Input> inputs =
        outputs.stream().map(it -> new Framing.Input(8 * it.columns(), 8 * it.rows())).toList();
    Framing framing = new Framing(width, height, inputs);
    try (MapReader reader = new MapReader(session, "test")) {
      return session.call(
          "searching",
          call -> {
            Cells cells = Cells.borrow(call, LAYOUT, framing);
            for (int scale = 0; scale < outputs.size(); scale++) {
              Blob blob = upload(accelerator, outputs.get(scale));
              var target = cells.channels(call, scale, 0, LAYOUT.channels());
              session.run("copy", it -> it.job().copy(it.read(Arguments.memoryOf(blob)), target));
              blob.close();
            }
            return reader.search(call, cells, thresholds).toCandidates(framing.pixelSize());
          });
    }
  }

  private static Blob upload(Accelerator accelerator, Output output) {
    return Blob.upload(
        accelerator, output.values(), 1, LAYOUT.channels(), output.rows(), output.columns());
  }
}
