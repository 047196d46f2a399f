package org.oclvision.net.launch;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.oclvision.LocalMemory;
import org.oclvision.internal.Call;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Resource;
import org.oclvision.internal.ResourceCache;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.NetPlan;
import org.oclvision.internal.bindings.Program;
import org.oclvision.net.launch.Launches.Launch;

/**
 * Makes one network's launches ready to run: it builds their programs and keeps their constants.
 */
public final class Linker {
  private static final int PROGRAMS_KEPT = 128;
  private static final int NO_BUFFER = -1;

  /** All networks of an accelerator share them. */
  private record SharedPrograms(ResourceCache<String, Resource<Program>> bySpec) {}

  /** A plan, and the keys of the constants that it reads. */
  public record Linked(Resource<NetPlan> plan, Set<Object> constants) {}

  private final Session session;
  private final Constants constants;

  public Linker(Session session) {
    this.session = session;
    this.constants = new Constants(session);
  }

  /** One thread at a time may link or release. */
  public Linked link(Call call, Launches launches) {
    constants.add(call, launches.constants());
    Resource<NetPlan> resource = call.keep(NetPlan.create(), "network");
    try {
      NetPlan plan = call.use(resource);
      for (Launch launch : launches.launches()) {
        Program program = program(call, launch.program());
        plan.addLaunch(
            program, launch.kernel(), launch.stage(), launch.grid().toWords(), launch.replaces());
        launch.arguments().forEach(argument -> add(call, plan, argument));
      }
    } catch (RuntimeException e) {
      resource.retire();
      throw e;
    }
    return new Linked(resource, Set.copyOf(launches.constants().keySet()));
  }

  /** Lets go of the constants that none of these plans reads. */
  public void keepOnly(List<Linked> plans) {
    constants.keepOnly(
        plans.stream().flatMap(plan -> plan.constants.stream()).collect(Collectors.toSet()));
  }

  private Program program(Call call, ProgramSpec spec) {
    SharedPrograms shared =
        session.attachment(
            SharedPrograms.class,
            () -> new SharedPrograms(new ResourceCache<>("accelerator", PROGRAMS_KEPT)));
    return call.use(
        shared.bySpec.get(call, spec.toString(), () -> session.programs().compile(spec).program()));
  }

  private void add(Call call, NetPlan plan, Object argument) {
    if (argument instanceof Buffer.PerRun buffer) {
      plan.addBuffer(buffer.index());
    } else if (argument instanceof Buffer.Uploaded buffer) {
      Constants.Place place = constants.placeOf(buffer.key());
      plan.addConstant(call.use(place.memory()), place.offset(), place.bytes());
    } else if (argument instanceof Buffer.Relative struct) {
      boolean moves =
          struct.buffer() instanceof Buffer.PerRun && !struct.buffer().equals(Buffer.ARENA);
      int buffer = moves ? ((Buffer.PerRun) struct.buffer()).index() : NO_BUFFER;
      plan.addWords(struct.words(), struct.words().length, buffer);
    } else if (argument instanceof LocalMemory local) {
      plan.addLocal(local.bytes());
    } else {
      int[] words = wordsOf(argument);
      plan.addWords(words, words.length, NO_BUFFER);
    }
  }

  @SuppressWarnings("EnumOrdinal") // Launches.numbering gives the kernels the same numbers.
  private static int[] wordsOf(Object argument) {
    if (argument instanceof Enum<?> constant) {
      return new int[] {constant.ordinal()};
    }
    if (argument instanceof Integer number) {
      return new int[] {number};
    }
    return argument instanceof Float number
        ? new int[] {Float.floatToRawIntBits(number)}
        : (int[]) argument;
  }
}
