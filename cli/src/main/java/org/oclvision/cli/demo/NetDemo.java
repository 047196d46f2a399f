package org.oclvision.cli.demo;

import java.nio.file.Path;
import java.util.List;
import org.oclvision.ChannelOrder;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.cli.support.OutputFiles;
import org.oclvision.net.Blob;
import org.oclvision.net.Network;
import org.oclvision.net.NetworkOutputs;
import org.oclvision.net.seeded.NetText;
import org.oclvision.net.seeded.SeededWeights;
import org.oclvision.tensor.Normalization;

/** Writes a small Caffe model, runs it on the scene and shows its feature maps. */
final class NetDemo implements DemoPart {
  private static final int COLUMNS = 4;
  private static final int MAPS = COLUMNS * COLUMNS;

  @Override
  public void run(Demo demo) {
    HostImage scene = demo.scene();
    List<Integer> shape = List.of(1, 3, scene.height(), scene.width());
    NetText net = new NetText();
    String edges = net.convolve("edges", net.input("image", shape), MAPS, 3, 2, 1, 1);
    net.activate(net.convolve("maps", net.activate(edges, "ReLU"), MAPS, 3, 2, 1, 1), "PReLU");
    Path prototxt = demo.folder().resolve("random.prototxt");
    Path caffemodel = demo.folder().resolve("random.caffemodel");
    OutputFiles.writeText(prototxt, net.toString());
    SeededWeights.write(prototxt, caffemodel, 1);

    try (Network network = Network.load(demo.accelerator(), prototxt, caffemodel);
        Blob input = Blob.allocate(demo.accelerator(), shape)) {
      HostImage picture =
          demo.time(
              "A Caffe network with random weights",
              () -> {
                input.write(0, scene, Normalization.to(ChannelOrder.BGR).mean(128).scale(1 / 128f));
                try (NetworkOutputs outputs = network.forward(input)) {
                  return mosaic(outputs.blob());
                }
              });
      demo.say("wrote " + prototxt + " and " + caffemodel + ", which \"oclvision infer\" runs too");
      demo.save("feature-maps.png", picture);
    }
  }

  /** Each map is stretched from black to white. */
  private static HostImage mosaic(Blob maps) {
    int width = maps.size(3);
    int height = maps.size(2);
    HostImage mosaic = HostImage.allocate(COLUMNS * width, COLUMNS * height, PixelFormat.GRAY8);
    for (int map = 0; map < MAPS; map++) {
      float[] values = maps.channel(map).toArray();
      float least = Float.MAX_VALUE;
      float most = -Float.MAX_VALUE;
      for (float value : values) {
        least = Math.min(least, value);
        most = Math.max(most, value);
      }
      byte[] greys = new byte[values.length];
      for (int i = 0; i < values.length; i++) {
        greys[i] = (byte) Math.round(255 * (values[i] - least) / (most - least));
      }
      HostImage.of(greys, width, height, PixelFormat.GRAY8)
          .copyTo(mosaic.region(map % COLUMNS * width, map / COLUMNS * height, width, height));
    }
    return mosaic;
  }
}
