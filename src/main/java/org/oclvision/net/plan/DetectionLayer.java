package org.oclvision.net.plan;

import java.util.ArrayList;
import java.util.List;
import org.oclvision.Schedule;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.net.graph.Detection;
import org.oclvision.net.graph.Value;
import org.oclvision.net.launch.Buffer;
import org.oclvision.net.launch.Grid;
import org.oclvision.net.launch.Launches;

/** Plans the launches of kernels/net/detection.cl. */
record DetectionLayer(Storage storage, Launches launches) {
  void detect(Value value, Detection detection) {
    int batch = value.input().shape().size(0);
    int[] settings = settings(batch, detection);
    int[] scratch = scratch(batch, detection);
    List<Object> arguments = new ArrayList<>(List.of(settings, Buffer.ARENA, scratch));
    for (Value input : value.inputs()) {
      View floats = storage.floats(input);
      arguments.add(floats.buffer());
      arguments.add(new Buffer.Relative(floats.buffer(), new int[] {floats.strides().offset()}));
    }
    View output = storage.place(value, storage.newFloats(value.shape()));

    int groupSize = launches.tuning().schedule() == Schedule.CPU ? 1 : Grids.groupSize(launches);
    ProgramSpec program = new ProgramSpec("net/detection.cl").define("GROUP_SIZE", groupSize);
    Launches.numbering(program, "coding", Detection.Coding.values());
    Grid perClass = Grid.ofGroups(batch * detection.classes(), 1, 1, groupSize);
    Grid perImage = Grid.ofGroups(batch, 1, 1, groupSize);
    launches.add(program, "suppress", perClass, arguments.toArray());
    launches.add(program, "choose", perImage, settings, Buffer.ARENA, scratch);
    launches.add(
        program,
        "write_rows",
        perImage,
        settings,
        Buffer.ARENA,
        scratch,
        output.strides().offset());
  }

  private int[] scratch(int batch, Detection detection) {
    long parts = (long) batch * detection.classes();
    long candidates = parts * detection.candidates();
    return new int[] {
      launches.scratch(parts * detection.priors() * Long.BYTES),
      launches.scratch(candidates * 4 * Float.BYTES),
      launches.scratch(candidates * Float.BYTES),
      launches.scratch(candidates * Integer.BYTES),
      launches.scratch(parts * Integer.BYTES),
      launches.scratch(candidates * Long.BYTES),
      launches.scratch((long) batch * Integer.BYTES)
    };
  }

  @SuppressWarnings("EnumOrdinal") // Launches.numbering gives the kernels the same numbers.
  private static int[] settings(int batch, Detection detection) {
    return new int[] {
      batch,
      detection.priors(),
      detection.classes(),
      detection.background(),
      detection.sharedBoxes() ? 1 : 0,
      detection.coding().ordinal(),
      detection.usesVariances() ? 1 : 0,
      detection.clips() ? 1 : 0,
      detection.candidates(),
      detection.kept(),
      Float.floatToRawIntBits(detection.scoreThreshold()),
      Float.floatToRawIntBits(detection.overlapThreshold()),
      Float.floatToRawIntBits(detection.decay())
    };
  }
}
