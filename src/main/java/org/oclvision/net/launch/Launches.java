package org.oclvision.net.launch;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongToIntFunction;
import java.util.function.Supplier;
import org.oclvision.ComputeDevice;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Session;
import org.oclvision.internal.Tuning;
import org.oclvision.net.graph.Activation;
import org.oclvision.net.launch.Constants.Contents;

/** Collects the launches of one plan, and the constants that they read. It touches no device. */
public final class Launches {
  record Launch(
      String stage,
      ProgramSpec program,
      String kernel,
      Grid grid,
      List<Object> arguments,
      int replaces) {}

  private final Session session;
  private final boolean half;
  private final Lead lead;
  private final LongToIntFunction scratch;
  private final List<Launch> launches = new ArrayList<>();
  private final Map<Object, Contents> constants = new LinkedHashMap<>();
  private final List<Link> chain = new ArrayList<>();
  private String stage = "";

  /** {@code scratch} answers for {@link #scratch}. */
  public Launches(Session session, boolean half, LongToIntFunction scratch) {
    this.session = session;
    this.half = half;
    this.scratch = scratch;
    this.lead = new Lead(session.tuning().value("net.LAUNCH_CYCLES"));
  }

  /** Whether slots hold halves rather than floats. */
  public boolean half() {
    return half;
  }

  public int elementBytes() {
    return half ? Short.BYTES : Float.BYTES;
  }

  public ComputeDevice device() {
    return session.device();
  }

  public Lead lead() {
    return lead;
  }

  public Tuning tuning() {
    return session.tuning();
  }

  /** A file of kernels/net/, with what slot.h and activation.h need defined. */
  public ProgramSpec program(String file) {
    return numbering(new ProgramSpec("net/" + file), "activation", Activation.Kind.values())
        .define("HALF", half);
  }

  /** Defines PREFIX_NAME as the position of each constant of an enum. */
  public static ProgramSpec numbering(ProgramSpec program, String prefix, Enum<?>[] constants) {
    for (int i = 0; i < constants.length; i++) {
      program.define(prefix.toUpperCase(Locale.ROOT) + "_" + constants[i].name(), i);
    }
    return program;
  }

  /**
   * Constant bytes. The key must be a value that tells everything about the contents, such as a
   * record of a filter and a tile size. {@code writer} runs later, beside others on any thread, and
   * only if the network has no buffer with an equal key.
   */
  public Buffer constant(Object key, long bytes, Consumer<Upload> writer) {
    constants.putIfAbsent(key, new Contents(bytes, writer));
    return new Buffer.Uploaded(key);
  }

  /** Like {@link #constant}, for so many floats. */
  public Buffer floats(Object key, long count, Supplier<float[]> contents) {
    return constant(key, count * Float.BYTES, upload -> upload.put(contents.get()));
  }

  /** A few constant ints, which must not change afterwards. */
  public Buffer table(int... words) {
    return ints(IntBuffer.wrap(words), words);
  }

  /** Ints of one launch's own, which it finds at zero and must leave at zero. */
  public Buffer counters(int count) {
    return ints(new Object(), new int[count]);
  }

  private Buffer ints(Object key, int[] words) {
    return constant(key, (long) words.length * Integer.BYTES, upload -> upload.put(words));
  }

  /**
   * Room in the arena, for the launches of the current layer or list of siblings. Its contents are
   * undefined at first.
   *
   * @return the offset in bytes, a multiple of 256
   */
  public int scratch(long bytes) {
    return scratch.applyAsInt(bytes);
  }

  /**
   * Adds a launch, which runs after all earlier ones have finished.
   *
   * @param arguments each a {@link Buffer}, an {@code Integer}, a {@code Float}, an enum constant,
   *     an {@code int[]} for a struct or vector, a {@link Buffer.Relative} or a {@link
   *     org.oclvision.LocalMemory}
   */
  public void add(ProgramSpec program, String kernel, Grid grid, Object... arguments) {
    endChain();
    lead.launch();
    launches.add(new Launch(stage, program, kernel, grid, List.of(arguments), 0));
  }

  /** Like {@link #add}, for a layer that one launch can compute along with its like. */
  public void addLink(ProgramSpec program, Link link) {
    if (!continuesChain(program) || chain.size() == link.longestChain()) {
      endChain();
      lead.launch();
    }
    chain.add(link);
    addChain(program, List.of(link), 0);
  }

  /** Whether a link with this program would need no launch of its own. */
  public boolean continuesChain(ProgramSpec program) {
    return !chain.isEmpty() && lastProgram().toString().equals(program.toString());
  }

  private void endChain() {
    if (chain.size() > 1) {
      addChain(lastProgram(), List.copyOf(chain), chain.size());
    }
    chain.clear();
  }

  private void addChain(ProgramSpec program, List<Link> links, int replaces) {
    Link.Invocation call = links.get(0).invocationOf(links, this);
    launches.add(
        new Launch(stage, program, call.kernel(), call.grid(), call.arguments(), replaces));
  }

  private ProgramSpec lastProgram() {
    return launches.get(launches.size() - 1).program();
  }

  /** Names the launches that follow, in a profile. */
  public void startStage(String name) {
    stage = name;
  }

  List<Launch> launches() {
    endChain();
    return launches;
  }

  Map<Object, Contents> constants() {
    endChain();
    return constants;
  }
}
