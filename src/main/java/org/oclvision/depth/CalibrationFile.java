package org.oclvision.depth;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.oclvision.BadFileException;
import org.oclvision.internal.UserFiles;
import org.oclvision.internal.UserText;
import org.oclvision.internal.storage.FileStorage;
import org.oclvision.internal.storage.StorageNode;

/** The parts of a calibration that one file holds. The formats' readers fill it. */
final class CalibrationFile {
  private static final int MAX_BYTES = 4 << 20;
  private static final int MAX_MODES = 1000;

  /** The Azure Kinect SDK hands out its JSON as a C string, which people save whole. */
  private static final Pattern TERMINATOR = Pattern.compile("\\x00\\s*+\\z");

  final Path path;

  /** For each camera, one entry for each of its modes. */
  private final Map<Role, List<Camera>> cameras = new EnumMap<>(Role.class);

  /** A camera that nothing in the file or its name identifies. */
  @Nullable Camera unnamedCamera;

  @Nullable Extrinsics depthToColor;
  @Nullable Double depthShift;
  @Nullable Double depthUnit;

  /** It has iai_kinect2's keys, and such files give no sizes. */
  boolean isFromKinect2;

  boolean isFromRealSense;

  /** The rotation was read by columns, as RealSense writes it, though nothing here says so. */
  boolean assumesRealSense;

  private CalibrationFile(Path path) {
    this.path = path;
  }

  static CalibrationFile read(Path path) {
    return read(
        path,
        unparsable -> {
          throw unparsable;
        });
  }

  /** A file that is not even text in one of the formats goes to {@code skipper}, and is empty. */
  static CalibrationFile read(Path path, Consumer<BadFileException> skipper) {
    CalibrationFile file = new CalibrationFile(path);
    Runnable reader;
    try {
      reader = file.readerOf(UserFiles.readText(path, MAX_BYTES));
    } catch (BadFileException e) {
      skipper.accept(e);
      return file;
    }
    try {
      reader.run();
    } catch (IllegalArgumentException e) {
      throw new BadFileException(path, String.valueOf(e.getMessage()), e);
    }
    return file;
  }

  private Runnable readerOf(String text) {
    if (RealSenseListing.matches(text)) {
      return () -> RealSenseListing.read(text, this);
    }
    StorageNode root =
        FileStorage.parse(UserText.of(path, TERMINATOR.matcher(text).replaceFirst("")));
    return AzureKinect.matches(root)
        ? () -> AzureKinect.read(root, this)
        : () -> new CalibrationEntries(this).read(root);
  }

  List<Camera> modes(Role role) {
    return cameras.getOrDefault(role, List.of());
  }

  void add(Role role, Camera camera) {
    List<Camera> modes = cameras.computeIfAbsent(role, unused -> new ArrayList<>());
    if (!modes.contains(camera)) {
      modes.add(camera);
    }
    if (modes.size() > MAX_MODES) {
      throw error("it has more than the limit of " + MAX_MODES + " modes of the " + role);
    }
  }

  void add(Extrinsics motion) {
    if (depthToColor != null && !depthToColor.isCloseTo(motion)) {
      throw error("it holds two different extrinsics between the cameras; keep one");
    }
    depthToColor = depthToColor == null ? motion : depthToColor;
  }

  /** How many of the two cameras and the extrinsics it holds. */
  int mainParts() {
    return cameras.size() + (unnamedCamera == null ? 0 : 1) + (depthToColor == null ? 0 : 1);
  }

  boolean isEmpty() {
    return mainParts() == 0 && depthShift == null && depthUnit == null;
  }

  BadFileException error(String problem) {
    return new BadFileException(path, problem);
  }
}
