package org.oclvision.pose.planted;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.oclvision.BadFileException;
import org.oclvision.net.schema.Caffemodel;
import org.oclvision.net.seeded.NetText;
import org.oclvision.net.seeded.PoseNet;
import org.oclvision.net.seeded.SeededWeights;

/**
 * Writes Caffe models that do all the work of a seeded network, and then give planted maps in place
 * of its noise. They take only the input size of those maps.
 */
public final class PlantedModel {
  /** Zero would let an engine skip the network. */
  private static final double TRACE = 1e-5;

  private PlantedModel() {}

  /** The least that has the right output: one 1x1 convolution with a stride of 8. */
  public static String smallestNet(int channels) {
    NetText net = new NetText();
    String image = net.input(PoseNet.INPUT, List.of(1, 3, 368, 656));
    net.convolve(PoseNet.OUTPUT, image, channels, 1, 8, 1, 1);
    return net.toString();
  }

  /** {@code network} is the prototxt of a {@link PoseNet} or of {@link #smallestNet}. */
  public static void write(String network, PlantedMaps maps, Path prototxt, Path caffemodel) {
    int[] shape = maps.shape();
    String sized =
        network.replace(
            "dim: 368 dim: 656", "dim: %s dim: %s".formatted(8 * shape[2], 8 * shape[3]));
    NetText tail = new NetText();
    String trace =
        tail.layer(
            "trace", "Power", "power_param { scale: " + TRACE + " }", List.of(PoseNet.OUTPUT));
    String planted = tail.layer("planted", "Bias", "bias_param { num_axes: 3 }", List.of(trace));
    try {
      Files.writeString(prototxt, sized);
      SeededWeights.write(prototxt, caffemodel, 1);
      Files.writeString(prototxt, sized + tail);
      // Protocol buffers that follow one another are read as one.
      try (OutputStream out = Files.newOutputStream(caffemodel, StandardOpenOption.APPEND)) {
        weightsOf(planted, maps).writeTo(out);
      }
    } catch (IOException e) {
      throw new BadFileException(caffemodel, e);
    }
  }

  private static Caffemodel.Net weightsOf(String layer, PlantedMaps maps) {
    ByteBuffer bytes = ByteBuffer.allocate(maps.values().length * Float.BYTES);
    bytes.order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().put(maps.values());
    Caffemodel.Net.Builder net = Caffemodel.Net.newBuilder();
    Caffemodel.Blob.Builder blob =
        net.addLayerBuilder().setName(layer).setType("Bias").addBlobsBuilder();
    blob.addData(ByteString.copyFrom(bytes));
    for (int axis = 1; axis < maps.shape().length; axis++) {
      blob.getShapeBuilder().addDim(maps.shape()[axis]);
    }
    return net.build();
  }
}
