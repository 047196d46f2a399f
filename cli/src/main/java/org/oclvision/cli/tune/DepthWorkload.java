package org.oclvision.cli.tune;

import static org.oclvision.cli.tune.Knob.pair;

import java.util.ArrayList;
import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.Schedule;
import org.oclvision.cli.scenes.RoomScene;
import org.oclvision.cli.support.Owner;
import org.oclvision.cli.support.SampleValues;
import org.oclvision.depth.DepthRegistration;
import org.oclvision.depth.FrameSize;
import org.oclvision.depth.RegistrationOptions;

/** Registering a traced room. */
final class DepthWorkload implements Workload {
  /** One frame is too short for a GPU's kernels to stand out from the wait. */
  private static final int FRAMES_ON_A_GPU = 4;

  private final HostImage room = RoomScene.depth();

  @Override
  public List<String> prefixes() {
    return List.of("depth");
  }

  @Override
  public List<Knob> knobs(Schedule schedule) {
    if (schedule == Schedule.CPU) {
      return List.of(Knob.of("depth.ROWS_PER_ITEM", 2, 8, 32));
    }
    List<Knob> knobs = new ArrayList<>();
    knobs.add(
        Knob.ofPairs(
            "depth.GROUP_COLUMNS",
            "depth.GROUP_ROWS",
            pair(16, 8),
            pair(32, 2),
            pair(32, 4),
            pair(32, 8),
            pair(64, 4)));
    knobs.add(Knob.of("depth.ROWS_PER_ITEM", 1, 2, 4));
    if (schedule == Schedule.NVIDIA) {
      knobs.add(Knob.of("depth.REGISTERS", 40, 48, 64));
    }
    return knobs;
  }

  @Override
  public double tolerance() {
    return 1;
  }

  @Override
  public Trial prepare(Accelerator accelerator, Owner owner, boolean small) {
    FrameSize size = small ? new FrameSize(960, 540) : new FrameSize(1920, 1080);
    DepthRegistration registration = owner.own(into(accelerator, size));
    DeviceImage from = owner.own(accelerator.upload(room));
    DeviceImage to = owner.own(accelerator.allocate(size.width(), size.height(), room.format()));
    return new Trial(
        () -> {
          for (int frame = 0; frame < (small ? 1 : FRAMES_ON_A_GPU); frame++) {
            registration.register(from, to);
          }
        },
        () -> SampleValues.of(to),
        () -> {
          try (DepthRegistration odd = into(accelerator, new FrameSize(333, 187))) {
            return SampleValues.of(odd.register(room));
          }
        });
  }

  private static DepthRegistration into(Accelerator accelerator, FrameSize size) {
    RegistrationOptions options = RegistrationOptions.builder().outputSize(size).build();
    return DepthRegistration.create(accelerator, RoomScene.CAMERAS, options);
  }
}
