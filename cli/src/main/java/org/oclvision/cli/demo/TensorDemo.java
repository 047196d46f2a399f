package org.oclvision.cli.demo;

import org.oclvision.Accelerator;
import org.oclvision.ChannelOrder;
import org.oclvision.ComputeProgram;
import org.oclvision.HostImage;
import org.oclvision.PixelFormat;
import org.oclvision.WorkSize;
import org.oclvision.cli.support.KernelFiles;
import org.oclvision.tensor.ImageTensor;
import org.oclvision.tensor.Normalization;
import org.oclvision.tensor.Precision;
import org.oclvision.tensor.TensorShape;

/** Makes a tensor of the scene, and finds its edges with a kernel that is not the library's. */
final class TensorDemo implements DemoPart {
  private static final Normalization AROUND_ZERO =
      Normalization.to(ChannelOrder.RGB).mean(127.5f).scale(1 / 127.5f);

  @Override
  public void run(Demo demo) {
    Accelerator accelerator = demo.accelerator();
    HostImage scene = demo.scene();
    TensorShape shape = TensorShape.nhwc(1, scene.height(), scene.width(), 3);
    HostImage edges = HostImage.allocate(scene.width(), scene.height(), PixelFormat.GRAY8);
    String source = KernelFiles.read(TensorDemo.class, "edges.cl");
    try (ImageTensor tensor = ImageTensor.allocate(accelerator, shape, Precision.FLOAT16);
        ComputeProgram program = accelerator.compile(source, tensor.compilerOptions())) {
      WorkSize pixels = WorkSize.of(scene.width(), scene.height());
      demo.time(
          "An application's kernel over an image tensor",
          () -> {
            tensor.write(0, scene, AROUND_ZERO);
            program.kernel("edges").run(pixels, tensor, edges);
            return edges;
          });
      demo.say("read a " + tensor);
      demo.save("edges.png", edges);
    }
  }
}
