package org.oclvision.net.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Strides;
import org.oclvision.net.graph.Value;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.Launches;
import org.oclvision.net.launch.Slot;
import org.oclvision.net.plan.Arena.Block;

/**
 * Knows where each value of a plan lies, and gives it in the form that a kernel needs. A form is
 * copied together only when it is asked for, and then only once.
 */
final class Storage {
  private static final class Stored {
    /** Several are a concat of images along the channels. */
    final List<View> pieces;

    final List<Block> blocks = new ArrayList<>();
    @Nullable View asImage;
    @Nullable View asFloats;

    Stored(List<View> pieces) {
      this.pieces = pieces;
    }
  }

  private final Arena arena;
  private final Launches launches;
  private final Copies copies;
  private final Map<Value, Stored> values = new HashMap<>();

  Storage(Arena arena, Launches launches) {
    this.arena = arena;
    this.launches = launches;
    this.copies = new Copies(launches);
  }

  /** Says where a value lies, and keeps that memory until {@link #forget}. */
  void place(Value value, List<View> pieces) {
    Stored stored = new Stored(pieces);
    values.put(value, stored);
    pieces.forEach(piece -> hold(stored, piece));
  }

  View place(Value value, View view) {
    place(value, List.of(view));
    return view;
  }

  void forget(Value value) {
    Stored stored = values.remove(value);
    if (stored != null) {
      stored.blocks.forEach(arena::release);
    }
  }

  /** Room for an image that a kernel is about to write. */
  Slot placeImage(Value value) {
    return slotOf(place(value, newImage(value.shape())));
  }

  /** Room for row-major floats. */
  View newFloats(Shape shape) {
    return newFloats(shape, IntStream.range(0, shape.rank()).boxed().toList());
  }

  View newFloats(Shape shape, List<Integer> nesting) {
    Block block = arena.allocate((long) shape.count() * Float.BYTES);
    Strides strides = Strides.dense(shape, block.offset / Float.BYTES, nesting);
    return new View(Buffer.ARENA, false, strides, block, null);
  }

  private View newImage(Shape shape) {
    int pitch = Slot.padded(shape.size(1));
    long pixels = shape.count() / shape.size(1);
    Block block = arena.allocate(pixels * pitch * launches.elementBytes());
    Slot slot = new Slot(block.offset / launches.elementBytes(), pitch, shape.size(1));
    List<Integer> steps = List.of(shape.count(2, 4) * pitch, 1, shape.size(3) * pitch, pitch);
    return new View(
        Buffer.ARENA, launches.half(), new Strides(shape, slot.offset(), steps), block, slot);
  }

  View constant(Constant constant) {
    return View.dense(
        launches.floats(constant, constant.count(), constant::floats), constant.shape());
  }

  /** Whether it is one or more slots already. */
  boolean isImage(Value value) {
    return !value.isConstant() && stored(value).pieces.stream().allMatch(this::isSlot);
  }

  /** For a kernel that reads a concat where it lies. */
  List<Slot> slots(Value value) {
    return isImage(value)
        ? stored(value).pieces.stream().map(this::slotOf).toList()
        : List.of(slot(value));
  }

  Slot slot(Value value) {
    return slotOf(image(value));
  }

  /** A view that is a slot. */
  View image(Value value) {
    Stored stored = stored(value);
    if (stored.pieces.size() == 1 && isSlot(stored.pieces.get(0))) {
      return stored.pieces.get(0);
    }
    if (stored.asImage == null) {
      stored.asImage = hold(stored, newImage(value.shape()));
      copies.pack(stored.pieces, value.shape(), slotOf(stored.asImage));
    }
    return stored.asImage;
  }

  /** One view, with any strides. */
  View view(Value value) {
    List<View> pieces = stored(value).pieces;
    if (pieces.size() == 1) {
      return pieces.get(0);
    }
    return isImage(value) ? image(value) : floats(value);
  }

  /** Row-major floats. */
  View floats(Value value) {
    Stored stored = stored(value);
    View first = stored.pieces.get(0);
    Optional<Strides> run = first.strides().reshape(Shape.of(first.shape().count()));
    if (stored.pieces.size() == 1 && !first.half() && run.isPresent() && run.get().step(0) == 1) {
      return first.with(Strides.dense(value.shape(), first.strides().offset()));
    }
    if (stored.asFloats == null) {
      stored.asFloats = hold(stored, newFloats(value.shape()));
      copyTo(value, stored.asFloats);
    }
    return stored.asFloats;
  }

  /** What a concat of these along the channels is made of. */
  List<View> piecesInOneBuffer(List<Value> parts) {
    List<View> pieces = parts.stream().flatMap(part -> stored(part).pieces.stream()).toList();
    return pieces.stream().map(View::buffer).distinct().count() == 1
        ? pieces
        : parts.stream().flatMap(part -> piecesInArena(part).stream()).toList();
  }

  private List<View> piecesInArena(Value value) {
    List<View> pieces = stored(value).pieces;
    if (pieces.get(0).block() != null) {
      return pieces;
    }
    View copy = newFloats(value.shape());
    copyTo(value, copy);
    return List.of(copy);
  }

  /** The destination is row-major floats. */
  void copyTo(Value value, View destination) {
    List<View> pieces = stored(value).pieces;
    if (pieces.size() > 1 || isSlot(pieces.get(0))) {
      copies.unpack(pieces, destination);
    } else {
      copies.copy(pieces.get(0), destination);
    }
  }

  private Stored stored(Value value) {
    if (value.operation() instanceof Constant constant && !values.containsKey(value)) {
      place(value, constant(constant));
    }
    return Objects.requireNonNull(values.get(value));
  }

  private View hold(Stored stored, View view) {
    Block block = view.block();
    if (block != null) {
      arena.hold(block);
      stored.blocks.add(block);
    }
    return view;
  }

  private boolean isSlot(View view) {
    return view.asSlot(launches.half()).isPresent();
  }

  private Slot slotOf(View view) {
    return view.asSlot(launches.half()).orElseThrow();
  }
}
