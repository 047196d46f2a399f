package org.oclvision.pose;

import static org.oclvision.testing.TestImages.noise;

import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.PixelFormat;
import org.oclvision.Schedule;
import org.oclvision.net.Blob;
import org.oclvision.pose.planted.PlantedMaps;
import org.oclvision.pose.planted.Skeletons;
import org.oclvision.testing.Oclgrind;
import org.oclvision.testing.TestDevices;
import org.testng.annotations.Test;

public class PoseOclgrindTest {
  @Test(groups = "slow", dataProvider = "schedules", dataProviderClass = Oclgrind.class)
  public void theSimulatorFindsNothing(Schedule schedule) {
    // Inlined, a CPU's sampling combines vectors of bits, which the simulator can get wrong.
    String output =
        schedule == Schedule.CPU
            ? Oclgrind.runWithoutInlining(schedule, PoseOclgrindTest.class)
            : Oclgrind.run(schedule, PoseOclgrindTest.class);
    Oclgrind.assertRanEveryKernel(output, "pose");
  }

  public static void main(String[] arguments) {
    Accelerator accelerator = TestDevices.best();
    NetInputTest.assertIsAWarp(accelerator, noise(75, 31, PixelFormat.BGR8, 1), 48, 32);
    NetInputTest.assertIsAWarp(accelerator, noise(11, 19, PixelFormat.BGR8, 2), 48, 32);
    ExactMapsTest.assertExact(accelerator, 50, 40, ExactMapsTest.noise(1, 1, 5, 4, 4, 2));
    List<Person> planted = Skeletons.crowd(BodyLayout.MPI, 2, 128, 96, 1);
    try (PoseDecoder decoder = PoseDecoder.create(accelerator);
        Blob maps = new PlantedMaps(BodyLayout.MPI, 128, 96).plant(planted).upload(accelerator)) {
      Planted.assertFound(decoder.decode(maps, 128, 96), planted, 1);
    }
  }
}
