package org.oclvision.spark;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.oclvision.Accelerator;
import org.oclvision.OclVisionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An executor's accelerator, and the models built on it, which all its tasks share. Thread-safe.
 */
final class Engines {
  static final Engines OF_EXECUTOR = new Engines();

  /** Past this many on a device, those used longest ago are closed once no task holds them. */
  static final int KEPT_MODELS = 4;

  /** What System.Logger writes does not reach an executor's log. */
  private static final Logger LOG = LoggerFactory.getLogger(Engines.class);

  /** By request. There is more than one only if Spark gave this executor several GPUs. */
  private final Map<String, Device> devices = new HashMap<>();

  /** Builds under the lock: tasks that start together want the same model. */
  @SuppressWarnings("unchecked") // An entry holds what an equal recipe built.
  synchronized <E extends AutoCloseable> Lease<E> lease(String request, Recipe<E> recipe) {
    Device device = devices.computeIfAbsent(request, Device::new);
    Model model = device.models.get(recipe);
    if (model == null) {
      // First, so that the new model has the old one's memory.
      device.trimTo(KEPT_MODELS - 1);
      try {
        model = new Model(recipe.build(device.accelerator));
      } catch (OclVisionException e) {
        retire(device);
        throw e;
      }
      device.models.put(recipe, model);
      LOG.info("oclvision built {}", recipe);
    }
    model.users++;
    return new Lease<>(this, device, model, (E) model.engine);
  }

  /** A context may be useless after a failure, so later tasks get a new one. */
  private synchronized void retire(Device device) {
    devices.remove(device.request, device);
    tidy(device);
  }

  private synchronized void release(Device device, Model model) {
    model.users--;
    tidy(device);
  }

  private void tidy(Device device) {
    if (devices.containsValue(device)) {
      device.trimTo(KEPT_MODELS);
    } else if (device.models.values().stream().allMatch(model -> model.users == 0)) {
      device.accelerator.close();
    }
  }

  /** One task's hold on a model. */
  static final class Lease<E> implements AutoCloseable {
    private final Engines owner;
    private final Device device;
    private final Model model;
    private final E engine;
    private boolean closed;

    private Lease(Engines owner, Device device, Model model, E engine) {
      this.owner = owner;
      this.device = device;
      this.model = model;
      this.engine = engine;
    }

    Accelerator accelerator() {
      return device.accelerator;
    }

    E engine() {
      return engine;
    }

    void reportFailure() {
      owner.retire(device);
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        owner.release(device, model);
      }
    }
  }

  private static final class Model {
    final AutoCloseable engine;
    int users;

    Model(AutoCloseable engine) {
      this.engine = engine;
    }
  }

  private static final class Device {
    final String request;
    final Accelerator accelerator;
    final Map<Recipe<?>, Model> models = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

    Device(String request) {
      this.request = request;
      this.accelerator = Accelerator.open(request);
      LOG.info("oclvision opened device {}", accelerator.device());
    }

    void trimTo(int count) {
      Iterator<Model> oldestFirst = models.values().iterator();
      while (models.size() > count && oldestFirst.hasNext()) {
        Model model = oldestFirst.next();
        if (model.users == 0) {
          oldestFirst.remove();
          try {
            model.engine.close();
          } catch (Exception e) {
            LOG.warn("a model failed while it was closing", e);
          }
        }
      }
    }
  }
}
