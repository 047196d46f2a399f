package org.oclvision.depth;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.oclvision.BadFileException;
import org.oclvision.depth.MissingChoiceException.Choice;

/**
 * Puts a {@link Calibration} together from files and folders: iai_kinect2's, ROS camera_info with
 * extrinsics, OpenCV FileStorage, RealSense's and the Azure Kinect's JSON. Not thread-safe.
 *
 * <p>A file that is named outranks one that is found in a folder, and a file about one camera
 * outranks one about both. Between equals it never chooses.
 */
public final class CalibrationReader {
  private static final FrameSize KINECT_2_DEPTH = new FrameSize(512, 424);
  private static final FrameSize KINECT_2_COLOR = new FrameSize(1920, 1080);

  private final Map<Role, FrameSize> sizes = new EnumMap<>(Role.class);
  private final Map<Role, Path> cameraFiles = new EnumMap<>(Role.class);

  CalibrationReader() {}

  /** The size of the depth frames, which chooses the mode in a file that has several. */
  public CalibrationReader depthSize(FrameSize size) {
    sizes.put(Role.DEPTH, Objects.requireNonNull(size, "size"));
    return this;
  }

  /**
   * The size at which the colour camera was calibrated, for a file that does not say or has several
   * modes. An iai_kinect2 folder is taken to be for 1920x1080.
   */
  public CalibrationReader colorSize(FrameSize size) {
    sizes.put(Role.COLOR, Objects.requireNonNull(size, "size"));
    return this;
  }

  public CalibrationReader azureKinect(
      AzureKinect.DepthMode mode, AzureKinect.ColorResolution resolution) {
    return depthSize(mode.size()).colorSize(resolution.size());
  }

  /** Takes the depth camera from this file, whatever its name says. */
  public CalibrationReader depthCamera(Path file) {
    cameraFiles.put(Role.DEPTH, Objects.requireNonNull(file, "file"));
    return this;
  }

  /** Takes the colour camera from this file, whatever its name says. */
  public CalibrationReader colorCamera(Path file) {
    cameraFiles.put(Role.COLOR, Objects.requireNonNull(file, "file"));
    return this;
  }

  /**
   * Reads files, and the files directly inside folders.
   *
   * @throws BadFileException if a file is faulty, or a part is missing or has several candidates
   * @throws MissingChoiceException if this reader must be told more
   */
  public Calibration read(Path... paths) {
    CalibrationSources sources = CalibrationSources.read(List.of(paths), cameraFiles.values());
    Camera depth = camera(Role.DEPTH, sources);
    Camera color = camera(Role.COLOR, sources);
    CalibrationFile pose =
        sources
            .choose("extrinsics", file -> file.depthToColor != null)
            .orElseThrow(
                () ->
                    sources.lacks(
                        "the extrinsics between the cameras are missing;"
                            + " add a file with 'rotation' and 'translation', or 'R' and 'T'"));
    if (pose.assumesRealSense && !sources.includeRealSense()) {
      throw pose.error(
          "'rotation' could run by rows or, as RealSense writes it, by columns;"
              + " write it as three rows: [[...], [...], [...]]");
    }
    return new Calibration(
        depth,
        color,
        Objects.requireNonNull(pose.depthToColor),
        sources.value("depth shift", file -> file.depthShift).orElse(0.0),
        sources.value("depth scale", file -> file.depthUnit).orElse(Calibration.MILLIMETRE));
  }

  private Camera camera(Role role, CalibrationSources sources) {
    Path named = cameraFiles.get(role);
    if (named == null) {
      CalibrationFile file =
          sources
              .choose(role.toString(), candidate -> !candidate.modes(role).isEmpty())
              .orElseThrow(() -> sources.lacks(role));
      return inChosenMode(role, file, file.modes(role));
    }
    CalibrationFile file = sources.file(named);
    List<Camera> modes = file.modes(role);
    if (modes.isEmpty()) {
      modes =
          file.unnamedCamera != null
              ? List.of(file.unnamedCamera)
              : file.modes(role == Role.DEPTH ? Role.COLOR : Role.DEPTH);
    }
    if (modes.isEmpty()) {
      throw file.error("it holds no camera matrix");
    }
    return inChosenMode(role, file, modes);
  }

  private Camera inChosenMode(Role role, CalibrationFile file, List<Camera> modes) {
    FrameSize size = sizes.get(role);
    Camera camera = modes.size() == 1 ? modes.get(0) : pickMode(role, file, modes, size);
    if (size == null && camera.size() == null && role == Role.COLOR) {
      size = file.isFromKinect2 ? KINECT_2_COLOR : null;
      if (size == null || camera.conflictWith(size).isPresent()) {
        throw sizeIsOpen(
            role, file, "it does not say at what size the " + role + " was calibrated; name it");
      }
    }
    if (size == null) {
      return role == Role.DEPTH && file.isFromKinect2 ? camera.usuallyOf(KINECT_2_DEPTH) : camera;
    }
    Optional<String> conflict = camera.conflictWith(size);
    if (conflict.isPresent()) {
      throw file.error("the frames are %s, but this %s %s".formatted(size, role, conflict.get()));
    }
    return camera.withSize(size);
  }

  private static Camera pickMode(
      Role role, CalibrationFile file, List<Camera> modes, @Nullable FrameSize size) {
    List<@Nullable FrameSize> offered = modes.stream().map(Camera::size).distinct().toList();
    if (offered.size() < modes.size() || offered.contains(null)) {
      throw file.error("it holds several calibrations of the " + role + " for one size; keep one");
    }
    if (size == null) {
      throw sizeIsOpen(
          role,
          file,
          "the %s has several modes; name the size of one: %s".formatted(role, offered));
    }
    if (!offered.contains(size)) {
      throw file.error("the %s has no mode of %s, only %s".formatted(role, size, offered));
    }
    return modes.get(offered.indexOf(size));
  }

  private static MissingChoiceException sizeIsOpen(
      Role role, CalibrationFile file, String problem) {
    return new MissingChoiceException(
        file.path, role == Role.DEPTH ? Choice.DEPTH_SIZE : Choice.COLOR_SIZE, problem);
  }
}
