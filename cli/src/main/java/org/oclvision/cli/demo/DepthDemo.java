package org.oclvision.cli.demo;

import java.nio.file.Path;
import org.oclvision.HostImage;
import org.oclvision.cli.pictures.DepthPicture;
import org.oclvision.cli.scenes.RoomScene;
import org.oclvision.depth.DepthRegistration;
import org.oclvision.depth.FrameSize;
import org.oclvision.depth.PointCloud;
import org.oclvision.depth.RegistrationOptions;

/** Lays a depth frame over the colour camera's picture of the same room. */
final class DepthDemo implements DemoPart {
  private static final FrameSize SIZE = new FrameSize(960, 540);

  @Override
  public void run(Demo demo) {
    HostImage depth = RoomScene.depth();
    RegistrationOptions options = RegistrationOptions.builder().outputSize(SIZE).build();
    try (DepthRegistration registration =
        DepthRegistration.create(demo.accelerator(), RoomScene.CAMERAS, options)) {
      String label = "Depth registration, %s into %s".formatted(FrameSize.of(depth), SIZE);
      HostImage registered = demo.time(label, () -> registration.register(depth));
      HostImage color = RoomScene.photograph(registration.outputLens(), SIZE);
      demo.save("depth.png", DepthPicture.draw(depth, null));
      demo.save("depth-over-color.png", DepthPicture.draw(registered, color));
      demo.save("color-in-depth-view.png", registration.colorToDepth(depth, color));
      PointCloud cloud = registration.pointCloud(registered, color);
      Path file = demo.folder().resolve("room.ply");
      cloud.writePly(file);
      demo.say("wrote " + file + ", with " + cloud.size() + " coloured points");
    }
  }
}
