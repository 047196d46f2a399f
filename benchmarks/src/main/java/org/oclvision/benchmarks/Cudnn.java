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
  private boolean hasAnswered;
  private @Nullable String whyAbsent;

  private record Request(String mode, List<LayerList.Layer> layers) {}

  Cudnn(String python) {
    this.python = python;
  }

  Figure time(ComputeDevice device, Rival rival, Job<?> job) {
    if (!device.vendor().contains("NVIDIA")) {
      throw new AbsentException("this is no CUDA device");
    }
    if (whyAbsent != null) {
      throw new AbsentException(whyAbsent);
    }
    String mode = rival.toString().replace("cudnn-", "");
    Figure figure = ask(device, Json.line(new Request(mode, job.layers().layers())));
    // A failure may leave CUDA unusable, so the next job gets a new process.
    if (figure.failure() != null) {
      close();
      if (!hasAnswered) {
        whyAbsent = python + " cannot run PyTorch on this device: " + figure.failure();
        throw new AbsentException(whyAbsent);
      }
    }
    return figure;
  }

  private Figure ask(ComputeDevice device, String request) {
    try {
      if (process == null) {
        String script = KernelFiles.read(Cudnn.class, "cudnn_nets.py");
        process =
            new ProcessBuilder(python, "-c", script, "--device", device.name())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
      }
      process.outputWriter(UTF_8).append(request).append('\n').flush();
      String answer = process.inputReader(UTF_8).readLine();
      if (answer == null) {
        return Figure.failed("the script ended, and gave its reason on standard error");
      }
      hasAnswered = true;
      return new Gson().fromJson(answer, Figure.class);
    } catch (IOException e) {
      return Figure.failed(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void close() {
    if (process != null) {
      process.destroy();
      process = null;
    }
  }
}
