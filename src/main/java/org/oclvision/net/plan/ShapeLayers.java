package org.oclvision.net.plan;

import org.oclvision.net.graph.Operation.Concat;
import org.oclvision.net.graph.Operation.Rearrangement;
import org.oclvision.net.graph.Strides;
import org.oclvision.net.graph.Value;
import org.oclvision.net.launch.Launches;

/** Plans the layers that only move elements, most of which take no launch. */
record ShapeLayers(Storage storage, Launches launches) {
  void rearrange(Value value, Rearrangement rearrangement) {
    View source = storage.view(value.input());
    storage.place(value, source.with(rearrangement.applyTo(source.strides())));
  }

  void reshape(Value value) {
    View source = storage.view(value.input());
    if (source.strides().reshape(value.shape()).isEmpty()) {
      source = storage.floats(value.input());
    }
    storage.place(value, source.with(source.strides().reshape(value.shape()).orElseThrow()));
  }

  void concat(Value value, Concat concat) {
    int axis = concat.axis();
    if (axis == 1 && value.shape().rank() == 4) {
      storage.place(value, storage.piecesInOneBuffer(value.inputs()));
      return;
    }
    View output = storage.place(value, storage.newFloats(value.shape()));
    int first = 0;
    for (Value part : value.inputs()) {
      int size = part.shape().size(axis);
      Strides place = output.strides().slice(axis, first, size, 1);
      new Copies(launches).copy(storage.view(part), output.with(place));
      first += size;
    }
  }
}
