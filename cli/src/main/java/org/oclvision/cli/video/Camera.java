package org.oclvision.cli.video;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/**
 * A live source of FFmpeg's.
 *
 * @param driver one of its input devices, such as v4l2
 * @param name a number, or what that driver calls the camera
 * @param options the driver's own, such as framerate
 */
public record Camera(String driver, String name, Map<String, String> options) {
  /** Stands for the file in results, messages and the names of outputs. */
  public static final Path LABEL = Path.of("camera");

  /** The driver of this system's cameras. */
  public static String systemDriver() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    return system.startsWith("mac") ? "avfoundation" : system.startsWith("win") ? "dshow" : "v4l2";
  }

  String address() {
    if (driver.equals("v4l2") && name.matches("\\d+")) {
      return "/dev/video" + name;
    }
    return driver.equals("dshow") && !name.startsWith("video=") ? "video=" + name : name;
  }
}
