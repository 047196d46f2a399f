package org.oclvision.hog;

import static org.testng.Assert.assertEquals;
import static org.testng.Assert.assertFalse;
import static org.testng.Assert.assertThrows;
import static org.testng.Assert.assertTrue;

import java.util.Arrays;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.opencv.opencv_objdetect.HOGDescriptor;
import org.oclvision.hog.HogGeometry.Extent;
import org.oclvision.opencv.internal.HeadlessOpenCv;
import org.testng.annotations.Test;

public class HogModelTest {
  private static final HogGeometry ONE_BLOCK = HogGeometry.builder().window(16, 16).build();

  @Test
  public void builtInDetectorsAreOpenCvs() {
    HeadlessOpenCv.loadHog();
    assertCoefficients(HogModel.people(), HOGDescriptor.getDefaultPeopleDetector());
    assertCoefficients(HogModel.daimler(), HOGDescriptor.getDaimlerPeopleDetector());
    assertTrue(HogModel.people().geometry().gamma());
    assertFalse(HogModel.daimler().geometry().gamma());
    assertEquals(HogModel.daimler().geometry().window(), new Extent(48, 96));
  }

  @Test
  public void theBiasIsOptionalAndArraysAreCopied() {
    float[] values = new float[37];
    Arrays.fill(values, 2);
    HogModel model = HogModel.of(ONE_BLOCK, values);
    assertEquals(HogModel.of(ONE_BLOCK, model.weights()).bias(), 0.0);
    values[0] = 9;
    model.weights()[0] = 9;
    assertEquals(model.weights()[0], 2f);
    assertEquals(model.bias(), 2.0);
    assertEquals(model.levels(), 64);
  }

  @Test
  public void anotherGeometryKeepsTheCoefficients() {
    HogModel plain = HogModel.people().withGamma(false);
    assertEquals(plain.geometry(), HogGeometry.builder().gamma(false).build());
    assertEquals(plain.weights(), HogModel.people().weights());
    assertEquals(plain.bias(), HogModel.people().bias());
  }

  @Test
  public void coefficientsThatDoNotFitAreRefused() {
    float[] values = new float[37];
    values[36] = Float.NaN;
    assertThrows(IllegalArgumentException.class, () -> HogModel.of(ONE_BLOCK, values));
    assertThrows(IllegalArgumentException.class, () -> HogModel.of(ONE_BLOCK, new float[35]));
    assertThrows(IllegalArgumentException.class, () -> HogModel.of(ONE_BLOCK, new float[38]));
  }

  private static void assertCoefficients(HogModel model, FloatPointer openCv) {
    float[] values = new float[(int) openCv.limit()];
    openCv.get(values);
    assertEquals(model.weights(), Arrays.copyOf(values, values.length - 1));
    assertEquals(model.bias(), (double) values[values.length - 1]);
  }
}
