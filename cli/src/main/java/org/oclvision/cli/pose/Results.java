package org.oclvision.cli.pose;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.cli.frames.Frame;
import org.oclvision.cli.support.Inputs;
import org.oclvision.cli.support.Json;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Terminal;
import org.oclvision.cli.video.Camera;
import org.oclvision.opencv.ImageFiles;
import org.oclvision.pose.Keypoint;
import org.oclvision.pose.Person;
import org.oclvision.pose.PoseAnalysis;

/** Prints each frame's people, and writes the files that were asked for. */
final class Results {
  private final Terminal terminal;
  private final OutputOptions wanted;
  private final OutputFiles names;
  private final KeypointScale scale;
  private final CocoResults coco;
  private final String cameraStem;
  private boolean anyFrame;

  private record Line(String file, long frame, List<Skeleton> people) {}

  private record Skeleton(float score, Map<String, List<Float>> keypoints) {}

  /** Checks the names and makes the folders, before any work is spent. */
  Results(Terminal terminal, OutputOptions wanted, OutputFiles names, List<Path> inputs) {
    this.terminal = terminal;
    this.wanted = wanted;
    this.names = names;
    this.scale = KeypointScale.numbered(wanted.keypointScale);
    this.coco = new CocoResults(inputs);
    if (wanted.renderFolder != null) {
      ImageFiles.requireWritable(
          wanted.renderFolder.resolve("NAME" + renderEnding()), PixelFormat.BGR8);
    }
    List<Path> folders =
        Stream.of(wanted.jsonFolder, wanted.renderFolder).filter(Objects::nonNull).toList();
    folders.forEach(OutputFiles::createFolder);
    String usual = Inputs.stem(Camera.LABEL);
    cameraStem = inputs.contains(Camera.LABEL) ? unusedStem(usual, folders) : usual;
    if (!cameraStem.equals(usual)) {
      terminal.note("The camera's files start with " + cameraStem + ", to keep earlier ones");
    }
    if (wanted.cocoFile != null) {
      names.claim(wanted.cocoFile);
      if (!coco.takesIdsFromNames()) {
        terminal.note("The inputs' names hold no distinct numbers, so image_id counts from 0");
      }
    }
  }

  void add(Frame frame, PoseAnalysis found, @Nullable HostImage picture) {
    anyFrame = true;
    PoseAnalysis scaled = scale.apply(found, frame.image());
    List<Skeleton> skeletons = scaled.people().stream().map(Results::skeletonOf).toList();
    terminal.result(Json.line(new Line(frame.file().toString(), frame.index(), skeletons)));
    if (wanted.cocoFile != null) {
      coco.add(frame, found.people());
    }
    if (wanted.jsonFolder != null) {
      Path file = claim(wanted.jsonFolder, frame, "_keypoints.json");
      OutputFiles.writeText(file, OpenPoseJson.of(scaled, wanted.candidates));
    }
    if (wanted.renderFolder != null && picture != null) {
      ImageFiles.write(claim(wanted.renderFolder, frame, renderEnding()), picture);
    }
  }

  boolean wantsPictures() {
    return wanted.renderFolder != null;
  }

  /** A run in which nothing could be read leaves an earlier run's file alone. */
  void finish() {
    if (wanted.cocoFile != null && anyFrame) {
      OutputFiles.writeText(wanted.cocoFile, coco.toString());
    }
  }

  private String renderEnding() {
    return "_rendered." + wanted.renderFormat;
  }

  private Path claim(Path folder, Frame frame, String ending) {
    String stem = frame.file().equals(Camera.LABEL) ? cameraStem : Inputs.stem(frame.file());
    if (frame.isVideo()) {
      stem += String.format(Locale.ROOT, "_%012d", frame.index());
    }
    Path usual = folder.resolve(stem + ending);
    Path given = names.claimIn(folder, stem, ending);
    if (!given.equals(usual)) {
      terminal.note(frame.label() + " goes to " + given + ", because " + usual + " is taken");
    }
    return given;
  }

  /** A camera's files could not be made again, so each run has its own series. */
  private static String unusedStem(String usual, List<Path> folders) {
    Set<String> taken =
        folders.stream()
            .flatMap(folder -> Stream.ofNullable(folder.toFile().list()).flatMap(Stream::of))
            .map(name -> name.split("_", 2)[0])
            .collect(Collectors.toSet());
    String stem = usual;
    for (int copy = 2; taken.contains(stem); copy++) {
      stem = usual + "-" + copy;
    }
    return stem;
  }

  private static Skeleton skeletonOf(Person person) {
    Map<String, List<Float>> keypoints = new LinkedHashMap<>();
    for (Keypoint point : person.keypoints()) {
      keypoints.put(
          point.part().name().toLowerCase(Locale.ROOT),
          List.of(point.x(), point.y(), point.score()));
    }
    return new Skeleton(person.score(), keypoints);
  }
}
