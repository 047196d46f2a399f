package org.oclvision.cli.tune;

import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.DeviceImage;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.Schedule;
import org.oclvision.cli.support.Owner;
import org.oclvision.cli.support.SampleValues;

/** A frame in ordinary memory, to the device and back. */
final class TransferWorkload implements Workload {
  private final HostImage frame = Samples.noise(1920, 1080, PixelFormat.BGR8);

  @Override
  public List<String> prefixes() {
    return List.of("transfer");
  }

  @Override
  public List<Knob> knobs(Schedule schedule) {
    return List.of(
        Knob.of("transfer.THREADS", 1, 2, 4, 8, 12),
        Knob.of("transfer.CHUNK_BYTES", 1 << 19, 1 << 20, 1 << 21, 1 << 22));
  }

  @Override
  public double tolerance() {
    return 0;
  }

  @Override
  public Trial prepare(Accelerator accelerator, Owner owner, boolean small) {
    DeviceImage resident =
        owner.own(accelerator.allocate(frame.width(), frame.height(), frame.format()));
    HostImage back = HostImage.allocate(frame.width(), frame.height(), frame.format());
    return new Trial(
        () -> {
          frame.copyTo(resident);
          resident.copyTo(back);
        },
        () -> SampleValues.of(back),
        () -> SampleValues.of(resident.region(3, 5, 1001, 777)));
  }
}
