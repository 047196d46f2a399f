package org.oclvision.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.oclvision.ComputeDevice;
import org.oclvision.cli.bench.AbsentException;
import org.oclvision.cli.support.Json;
import org.oclvision.cli.support.KernelFiles;

/** cudnn_nets.py, which stays running so that PyTorch loads once. It answers a line with a line. */
final class Cudnn implements AutoCloseable {
  private final String python;
  private @Nullable Process process;

  private record Request(String mode, List<LayerList.Layer> layers) {}

  Cudnn(String python) {
    this.python = python;
  }

  Figure time(ComputeDevice device, Rival rival, Job<?> job) {
    if (!device.vendor().contains("NVIDIA")) {
      throw new AbsentException("this is no CUDA device");
    }
    String mode = rival.toString().replace("cudnn-", "");
    String request = Json.line(new Request(mode, job.layers().layers()));
    try {
      if (process == null) {
        process =
            new ProcessBuilder(
                    python,
                    "-c",
                    KernelFiles.read(Cudnn.class, "cudnn_nets.py"),
                    "--device",
                    device.name())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
      }
      process.outputWriter(UTF_8).append(request).append('\n').flush();
      String answer = process.inputReader(UTF_8).readLine();
      if (answer != null) {
        return new Gson().fromJson(answer, Figure.class);
      }
    } catch (IOException e) {
      throw new AbsentException(python + " does not run cudnn_nets.py: " + e.getMessage());
    }
    // A failed capture leaves CUDA unusable, so the script ends; the next job starts it again.
    close();
    throw new AbsentException("cudnn_nets.py ended, and gave its reason on standard error");
  }

  @Override
  public void close() {
    if (process != null) {
      process.destroy();
      process = null;
    }
  }
}
