package org.oclvision.spark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.launcher.JavaModuleOptions;

/**
 * Starts one of Spark's main classes as its scripts do: with only Spark's jars on the class path.
 */
final class SparkProcess {
  private SparkProcess() {}

  static Process start(String classPath, Path log, String... mainAndArguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptions().split(" ")));
    command.addAll(List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    // A killed executor cannot clear its own files.
    command.addAll(List.of("-Djava.io.tmpdir=" + log.getParent(), "-cp", classPath));
    command.addAll(List.of(mainAndArguments));
    ProcessBuilder process = new ProcessBuilder(command).directory(log.getParent().toFile());
    process.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    // PoCL then has two devices.
    process.environment().put("POCL_DEVICES", "pthread pthread");
    return process.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }
}
