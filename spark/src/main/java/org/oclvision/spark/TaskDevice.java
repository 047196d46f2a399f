package org.oclvision.spark;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import org.oclvision.AcceleratorOptions;
import org.oclvision.NoDeviceException;

/** Which device a task uses, as a request for {@code Accelerator.open}. */
final class TaskDevice {
  static final String SETTING = "spark.oclvision.device";

  private static final Map<String, String> REQUESTS_BY_ADDRESS = new ConcurrentHashMap<>();

  private TaskDevice() {}

  static String of(TaskContext task) {
    ResourceInformation gpus = task.resourcesJMap().get("gpu");
    List<String> addresses = gpus == null ? List.of() : List.of(gpus.addresses());
    SparkEnv spark = SparkEnv.get();
    return addresses.isEmpty()
        ? unassigned(spark.conf(), spark.executorId().equals("driver"))
        : assigned(spark.conf(), addresses.get(task.partitionId() % addresses.size()).strip());
  }

  static String assigned(SparkConf conf, String address) {
    return setting(conf, SETTING + "." + address)
        .orElseGet(() -> REQUESTS_BY_ADDRESS.computeIfAbsent(address, TaskDevice::onThisHost));
  }

  /** On a cluster, the best device could be another job's GPU, or the CPU of a broken node. */
  static String unassigned(SparkConf conf, boolean localMode) {
    Optional<String> named =
        setting(conf, SETTING).or(AcceleratorOptions.builder().build()::device);
    if (named.isEmpty() && !localMode) {
      throw new NoDeviceException(
          "Spark gave this task no GPU. Set spark.executor.resource.gpu.amount and"
              + " spark.task.resource.gpu.amount, or name a device with "
              + SETTING
              + "=cpu",
          null);
    }
    return named.orElse("");
  }

  private static String onThisHost(String address) {
    GpuAddresses host =
        new GpuAddresses(Gpu.all(), NvidiaSmi.uuidsByIndex("nvidia-smi"), System.getenv());
    return Integer.toString(host.resolve(address).index());
  }

  private static Optional<String> setting(SparkConf conf, String name) {
    return Optional.of(conf.get(name, "").strip()).filter(value -> !value.isEmpty());
  }
}
