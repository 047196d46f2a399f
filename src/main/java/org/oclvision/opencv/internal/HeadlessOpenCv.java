package org.oclvision.opencv.internal;

import java.lang.invoke.MethodHandles;
import java.util.List;
import org.bytedeco.javacpp.ClassProperties;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.opencv.global.opencv_dnn;
import org.bytedeco.opencv.global.opencv_flann;
import org.bytedeco.opencv.global.opencv_imgcodecs;
import org.bytedeco.opencv.global.opencv_objdetect;
import org.bytedeco.opencv.opencv_objdetect.HOGDescriptor;
import org.oclvision.Accelerator;

/** Loads OpenCV's HOG on a machine without GTK, which its presets link but never call. */
public final class HeadlessOpenCv {
  private static final String LOAD_LIBRARIES = "org.bytedeco.javacpp.loadlibraries";
  private static boolean loaded;

  private HeadlessOpenCv() {}

  /** Call this before touching {@code HOGDescriptor}, while no other thread loads a preset. */
  public static synchronized void loadHog() {
    if (loaded) {
      return;
    }
    // Our loader and signal shield must be in place before OpenCV looks for OpenCL.
    Accelerator.isAvailable();
    if (Loader.getPlatform().startsWith("linux")) {
      loadWithoutHighGui();
    }
    loaded = true;
  }

  private static void loadWithoutHighGui() {
    Loader.load(opencv_imgcodecs.class);
    Loader.load(opencv_flann.class);
    Loader.load(opencv_dnn.class);
    ClassProperties properties =
        Loader.loadProperties(opencv_objdetect.class, Loader.loadProperties(), true);
    for (String library :
        List.of(
            "opencv_features2d@.413",
            "opencv_calib3d@.413",
            "opencv_objdetect@.413",
            "jniopencv_objdetect")) {
      Loader.loadLibrary(
          opencv_objdetect.class,
          Loader.findLibrary(opencv_objdetect.class, properties, library),
          library);
    }
    // Each class would load the preset's whole list of libraries when it is first used.
    String before = System.setProperty(LOAD_LIBRARIES, "false");
    try {
      MethodHandles.lookup().ensureInitialized(opencv_objdetect.class);
      MethodHandles.lookup().ensureInitialized(HOGDescriptor.class);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    } finally {
      if (before == null) {
        System.clearProperty(LOAD_LIBRARIES);
      } else {
        System.setProperty(LOAD_LIBRARIES, before);
      }
    }
  }
}
