package org.oclvision.cli.tune;

import static org.oclvision.cli.tune.Knob.pair;

import java.util.ArrayList;
import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.ChannelOrder;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.SampleType;
import org.oclvision.Schedule;
import org.oclvision.cli.support.Owner;
import org.oclvision.cli.support.SampleValues;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;

/** Rotations of small and large pixels, and a perspective warp, which takes no tiles. */
final class WarpWorkload implements Workload {
  private static final PixelFormat FLOAT_COLOUR =
      new PixelFormat(ChannelOrder.BGR, SampleType.FLOAT32);
  private static final Warp TURN = Warp.rotate(30).interpolation(Interpolation.LINEAR);
  private static final Warp CUBIC_TURN = TURN.interpolation(Interpolation.CUBIC);
  private static final Warp TILT = Warp.matrix(1, 0.1, 0, 0.05, 1, 0, 2e-5, 1e-5, 1);

  private record Step(Warp warp, DeviceImage from, DeviceImage to) {}

  @Override
  public List<String> prefixes() {
    return List.of("warp");
  }

  @Override
  public List<Knob> knobs(Schedule schedule) {
    if (schedule == Schedule.CPU) {
      return List.of(Knob.of("warp.PATCH_STEPS", 4, 8, 16), Knob.of("warp.PATCH_ROWS", 32, 64));
    }
    return List.of(
        Knob.of("warp.SMALL_PIXEL_BYTES", 0, 6),
        Knob.of("warp.LARGE_TILED_TAPS", 2, 4, 5),
        Knob.ofPairs(
            "warp.SMALL_TILE_HEIGHT",
            "warp.SMALL_GROUP_ROWS",
            pair(16, 8),
            pair(16, 16),
            pair(32, 8),
            pair(32, 16),
            pair(32, 32)),
        Knob.ofPairs(
            "warp.LARGE_TILE_HEIGHT",
            "warp.LARGE_GROUP_ROWS",
            pair(8, 8),
            pair(16, 8),
            pair(16, 16)),
        Knob.of("warp.GROUP_SIZE", 64, 128, 256),
        Knob.of("warp.PERSPECTIVE_ROWS", 4, 8, 16));
  }

  @Override
  public double tolerance() {
    return 1;
  }

  @Override
  public Trial prepare(Accelerator accelerator, Owner owner, boolean small) {
    Warper warper = owner.own(Warper.create(accelerator));
    int width = small ? 1280 : 3840;
    int height = small ? 720 : 2160;
    HostImage bytes = Samples.noise(width, height, PixelFormat.BGR8);
    List<Step> steps =
        List.of(
            step(accelerator, owner, CUBIC_TURN, bytes),
            step(accelerator, owner, TILT, bytes),
            step(accelerator, owner, TURN, Samples.noise(width / 2, height / 2, FLOAT_COLOUR)));
    return new Trial(
        () -> steps.forEach(step -> warper.apply(step.warp, step.from, step.to)),
        () -> Samples.joined(steps.stream().map(step -> SampleValues.of(step.to)).toList()),
        () -> otherResults(warper));
  }

  private static Step step(Accelerator accelerator, Owner owner, Warp warp, HostImage image) {
    return new Step(
        warp,
        owner.own(accelerator.upload(image)),
        owner.own(accelerator.allocate(image.width(), image.height(), image.format())));
  }

  private static float[] otherResults(Warper warper) {
    List<float[]> results = new ArrayList<>();
    PixelFormat largest = new PixelFormat(ChannelOrder.BGRA, SampleType.FLOAT32);
    for (PixelFormat format : List.of(PixelFormat.GRAY8, PixelFormat.GRAY16, largest)) {
      results.add(SampleValues.of(warper.apply(CUBIC_TURN, Samples.noise(333, 207, format))));
    }
    Warp shrink = Warp.resize(101, 67).interpolation(Interpolation.AREA);
    results.add(SampleValues.of(warper.apply(shrink, Samples.noise(333, 207, PixelFormat.BGR8))));
    return Samples.joined(results);
  }
}
