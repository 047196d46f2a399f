package org.oclvision.cli.demo;

import java.util.List;
import java.util.SplittableRandom;
import org.oclvision.HostImage;
import org.oclvision.cli.pictures.HeatmapPicture;
import org.oclvision.cli.pictures.PosePicture;
import org.oclvision.cli.scenes.StreetScene;
import org.oclvision.net.Blob;
import org.oclvision.pose.BodyLayout;
import org.oclvision.pose.Person;
import org.oclvision.pose.PoseAnalysis;
import org.oclvision.pose.PoseDecoder;
import org.oclvision.pose.PoseOptions;
import org.oclvision.pose.planted.PlantedMaps;
import org.oclvision.pose.planted.Skeletons;

/**
 * Assembles skeletons from maps that are drawn for the scene's people, since we ship no weights.
 */
final class PoseDemo implements DemoPart {
  private static final BodyLayout LAYOUT = BodyLayout.BODY_25;

  @Override
  public void run(Demo demo) {
    HostImage scene = demo.scene();
    SplittableRandom random = new SplittableRandom(1);
    List<Person> planted =
        StreetScene.figures(scene.width(), scene.height()).stream()
            .map(it -> Skeletons.standing(LAYOUT, it.centreX(), it.top(), it.height(), random))
            .toList();
    // The scene fits this input at its own size.
    int netHeight = (scene.height() + 15) / 16 * 16;
    try (PoseDecoder decoder = PoseDecoder.create(demo.accelerator());
        Blob maps =
            new PlantedMaps(LAYOUT, scene.width(), netHeight)
                .plant(planted)
                .upload(demo.accelerator())) {
      List<Person> people =
          demo.time(
              "Skeletons from drawn heatmaps and fields",
              () -> decoder.decode(maps, scene.width(), scene.height()));
      demo.say(
          "%s of %s people; with a trained model, \"oclvision pose\" starts from a photo"
              .formatted(people.size(), planted.size()));
      demo.save("skeletons.png", PosePicture.draw(scene, people, PosePicture.THRESHOLD, 1));
      PoseOptions withMaps = PoseOptions.builder().heatmaps(true).build();
      PoseAnalysis analysis =
          decoder.analyze(List.of(maps), scene.width(), scene.height(), withMaps);
      demo.save(
          "limb-fields.png",
          HeatmapPicture.ofFields(scene, analysis, LAYOUT.limbs(), HeatmapPicture.OPACITY));
    }
  }
}
