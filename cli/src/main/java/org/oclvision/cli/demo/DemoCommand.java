package org.oclvision.cli.demo;

import java.nio.file.Path;
import java.util.List;
import org.oclvision.Accelerator;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.cli.support.Command;
import org.oclvision.cli.support.DeviceOptions;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.cli.support.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs every part of the demo. */
@CommandLine.Command(
    name = "demo",
    description = "Draws a scene, runs every feature on it and saves the pictures.")
public final class DemoCommand implements Command {
  private static final List<DemoPart> PARTS =
      List.of(
          new HogDemo(),
          new WarpDemo(),
          new DepthDemo(),
          new TensorDemo(),
          new NetDemo(),
          new PoseDemo());

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description = "Where the pictures go. Default: ${DEFAULT-VALUE}.")
  Path folder = Path.of("oclvision-demo");

  @Mixin DeviceOptions deviceOptions = new DeviceOptions();

  @Override
  public void run(Terminal terminal) {
    try (Accelerator accelerator = deviceOptions.open(terminal)) {
      OutputFiles.createFolder(folder);
      Demo demo = new Demo(terminal, accelerator, StreetScene.draw(960, 540), folder);
      terminal.result("A drawn scene of " + demo.scene().width() + "x" + demo.scene().height());
      demo.save("scene.png", demo.scene());
      PARTS.forEach(part -> part.run(demo));
    }
  }
}
