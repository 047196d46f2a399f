package org.oclvision.cli.demo;

import java.util.List;
import org.oclvision.HostImage;
import org.oclvision.cli.pictures.DetectionPicture;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.hog.Detection;
import org.oclvision.hog.HogDetector;
import org.oclvision.hog.HogModel;

/** Finds the people in the scene. */
final class HogDemo implements DemoPart {
  @Override
  public void run(Demo demo) {
    HostImage scene = demo.scene();
    try (HogDetector detector = HogDetector.create(demo.accelerator(), HogModel.people())) {
      List<Detection> people = demo.time("HOG people detection", () -> detector.detect(scene));
      int drawn = StreetScene.figures(scene.width(), scene.height()).size();
      demo.say("found " + people.size() + " people; the scene has " + drawn);
      demo.save("people.png", DetectionPicture.draw(scene, people));
    }
  }
}
