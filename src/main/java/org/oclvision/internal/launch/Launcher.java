package org.oclvision.internal.launch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.oclvision.WorkSize;
import org.oclvision.internal.Call;
import org.oclvision.internal.Overlap;
import org.oclvision.internal.Pixels;
import org.oclvision.internal.Programs;
import org.oclvision.internal.Resource;
import org.oclvision.internal.ResourceCache;
import org.oclvision.internal.bindings.Program;
import org.oclvision.internal.bindings.UserKernel;

/** A user's kernel with its signature. Thread-safe. */
public final class Launcher implements ResourceCache.Entry {
  private record Match(Argument argument, List<Parameter> parameters) {
    Pixels memory() {
      return argument.memory().orElseThrow();
    }

    String declaration() {
      return parameters.get(0).declaration();
    }
  }

  private final String name;
  private final List<Parameter> parameters;
  private final Resource<UserKernel> kernel;
  private final long ownLocalBytes;

  private Launcher(Call call, Program program, String name, String signature) {
    this.name = name;
    this.parameters = Parameter.parseAll(signature);
    this.kernel = call.keep(UserKernel.create(program, name), "program");
    this.ownLocalBytes = call.use(kernel).localBytes(call.context());
  }

  /** A vendor's binary has no signatures of ours, so there the driver must know them. */
  public static Launcher create(Call call, Programs.Built built, String name) {
    Program program = call.use(built.program());
    List<String> names = Programs.kernelNames(program);
    if (!names.contains(name)) {
      throw new IllegalArgumentException(
          "the program has no kernel \"" + name + "\"; it has " + names);
    }
    String signature = built.signatures().get(name);
    return new Launcher(
        call, program, name, signature != null ? signature : program.parameters(name));
  }

  @Override
  public Resource<UserKernel> resource() {
    return kernel;
  }

  /** Checks everything, and only then enqueues anything. */
  public void run(WorkSize size, @Nullable Object[] arguments) {
    List<Match> matches = match(arguments);
    requireLocalMemory(matches);
    requireGroupSize(size);
    List<Match> writers =
        matches.stream().filter(match -> match.parameters().get(0).writable()).toList();
    requireIdenticalOrApart(writers);
    List<Pixels> written = writers.stream().map(Match::memory).toList();
    kernel
        .session()
        .run("the kernel " + name, call -> enqueue(new Launch(call, written), size, matches));
  }

  @Override
  public String toString() {
    return parameters.stream()
        .map(Parameter::declaration)
        .collect(Collectors.joining(", ", name + "(", ")"));
  }

  private void enqueue(Launch launch, WorkSize size, List<Match> matches) {
    UserKernel target = launch.call().use(kernel);
    List<Consumer<UserKernel>> setters =
        matches.stream()
            .map(match -> match.argument().prepare(launch, match.parameters()))
            .toList();
    synchronized (this) {
      target.begin();
      setters.forEach(setter -> setter.accept(target));
      target.launch(
          launch.call().job(),
          size.items().size(),
          threeOf(size.items()),
          threeOf(size.groupSize()));
    }
    launch.kernelEnqueued();
  }

  private List<Match> match(@Nullable Object[] arguments) {
    List<Match> matches = new ArrayList<>();
    List<Parameter> remaining = parameters;
    for (int i = 0; i < arguments.length; i++) {
      Argument argument = argumentOf(arguments[i], i + 1);
      if (remaining.isEmpty()) {
        throw refusal("there is no parameter left for argument " + (i + 1));
      }
      int filled = argument.match(remaining);
      if (filled == 0) {
        throw refusal(
            "argument %s does not fit %s: it is of type %s"
                .formatted(i + 1, remaining.get(0).describe(), argument.describe()));
      }
      matches.add(new Match(argument, remaining.subList(0, filled)));
      remaining = remaining.subList(filled, remaining.size());
    }
    if (!remaining.isEmpty()) {
      throw refusal("there is no argument for \"" + remaining.get(0).declaration() + "\"");
    }
    return matches;
  }

  private Argument argumentOf(@Nullable Object value, int number) {
    if (value == null) {
      throw refusal("argument " + number + " is null");
    }
    return Arguments.of(value)
        .orElseThrow(
            () ->
                refusal(
                    "argument %s, of type %s, is no number, vector (2, 3, 4, 8 or 16 ints or floats),"
                            .formatted(number, value.getClass().getSimpleName())
                        + " struct (a ByteBuffer in the machine's byte order), image, DeviceBuffer, tensor or LocalMemory"));
  }

  /** OpenCL leaves writes to overlapping sub-buffers undefined, and a copy would undo some. */
  private void requireIdenticalOrApart(List<Match> writers) {
    for (int i = 0; i < writers.size(); i++) {
      Match first = writers.get(i);
      for (Match second : writers.subList(i + 1, writers.size())) {
        Overlap overlap = Overlap.ofWritable(first.memory(), second.memory());
        boolean alike = first.argument().getClass() == second.argument().getClass();
        if (overlap == Overlap.PARTIAL || (overlap == Overlap.IDENTICAL && !alike)) {
          throw refusal(
              "\"%s\" and \"%s\" overlap; declare the one that is only read const"
                  .formatted(first.declaration(), second.declaration()));
        }
      }
    }
  }

  private void requireGroupSize(WorkSize size) {
    int most = kernel.session().device().maxWorkGroupSize();
    if (size.groupSize().stream().mapToDouble(side -> side).reduce(1, (a, b) -> a * b) > most) {
      throw refusal(
          "a work-group has at most " + most + " work-items here, unlike " + size.groupSize());
    }
  }

  /** PoCL aborts the process instead of refusing. */
  private void requireLocalMemory(List<Match> matches) {
    long needed = ownLocalBytes;
    for (Match match : matches) {
      needed += match.argument() instanceof LocalArgument local ? local.bytes() : 0;
    }
    long available = kernel.session().device().localMemoryBytes();
    if (needed > available) {
      throw refusal(
          "it needs " + needed + " bytes of local memory, and the device has " + available);
    }
  }

  private IllegalArgumentException refusal(String problem) {
    return new IllegalArgumentException(this + ": " + problem);
  }

  private static int[] threeOf(List<Integer> sizes) {
    return Arrays.copyOf(sizes.stream().mapToInt(Integer::intValue).toArray(), 3);
  }
}
