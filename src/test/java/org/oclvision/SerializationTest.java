package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.oclvision.testing.TestImages.noise;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import org.oclvision.hog.Grouping;
import org.oclvision.hog.HogModel;
import org.oclvision.hog.HogSearch;
import org.oclvision.hog.Windows;
import org.oclvision.pose.PoseOptions;
import org.oclvision.testing.TestDevices;
import org.oclvision.warp.Border;
import org.oclvision.warp.Interpolation;
import org.oclvision.warp.Warp;
import org.oclvision.warp.Warper;
import org.testng.annotations.Test;

/** Options and HOG models can be sent to another JVM. */
public class SerializationTest {
  @Test
  public void valuesSurvive() throws Exception {
    for (Object value :
        List.of(
            HogModel.daimler(),
            HogSearch.defaults(),
            HogSearch.builder().stride(4, 8).levels(3).grouping(Grouping.meanShift(1)).build(),
            Windows.at(List.of(new Windows.Corner(1, 2))),
            PoseOptions.defaults(),
            PoseOptions.builder().maxPeople(2).peakThreshold(0.3).build(),
            Warp.matrix(1, 2, 3, 4, 5, 6).size(7, 8).border(Border.constant(1, 2, 3)),
            Warp.rotateToFit(30).interpolation(Interpolation.CUBIC),
            Warp.resize(3, 4),
            Warp.undistort(Lens.of(500, 500, 320, 240, 0.1, 0, 0, 0)))) {
      assertThat(copyOf(value)).usingRecursiveComparison().isEqualTo(value);
    }
    assertThat(copyOf(Border.TRANSPARENT)).isSameAs(Border.TRANSPARENT);
  }

  @Test
  public void mapsSurviveFromAnyMemory() throws Exception {
    Accelerator accelerator = TestDevices.with(Schedule.CPU);
    HostImage source = noise(2, 2, PixelFormat.GRAY8, 1);
    HostImage x = noise(9, 5, PixelFormat.GRAY_FLOAT, 2).region(1, 1, 7, 3);
    HostImage both = noise(7, 3, PixelFormat.of(2, SampleType.FLOAT32), 4);
    try (Warper warper = Warper.create(accelerator);
        DeviceImage y = accelerator.upload(noise(7, 3, PixelFormat.GRAY_FLOAT, 3))) {
      for (Warp warp : List.of(Warp.remap(x, y), Warp.remap(both))) {
        assertThat(warper.apply((Warp) copyOf(warp), source).toByteArray())
            .isEqualTo(warper.apply(warp, source).toByteArray());
      }
    }
  }

  private static Object copyOf(Object value) throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }
}
