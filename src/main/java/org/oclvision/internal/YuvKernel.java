package org.oclvision.internal;

import static org.oclvision.internal.Integers.ceilDiv;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.oclvision.internal.bindings.Region;
import org.oclvision.internal.bindings.UserKernel;

/** The one program that converts an accelerator's YUV frames, built when it is first needed. */
final class YuvKernel {
  /** Most drivers take no more work-groups than this down a launch. */
  private static final int MAX_GROUPS_DOWN = 65_535;

  private static final String NAME = "yuv_to_bgr";

  private final Tuning tuning;
  private final int groupColumns;
  private final int groupRows;
  private final ResourceCache<String, Resource<UserKernel>> built =
      new ResourceCache<>("accelerator", 1);

  private YuvKernel(Session session) {
    tuning = session.tuning();
    int largestGroup = session.device().maxWorkGroupSize();
    groupColumns = Math.min(tuning.value("yuv.GROUP_COLUMNS"), largestGroup);
    groupRows = Math.min(tuning.value("yuv.GROUP_ROWS"), largestGroup / groupColumns);
  }

  static YuvKernel of(Session session) {
    return session.attachment(YuvKernel.class, () -> new YuvKernel(session));
  }

  void convert(Call call, YuvPixels from, Region to) {
    UserKernel kernel = call.use(built.get(call, NAME, () -> build(call)));
    List<Region> planes = read(call, from);
    int across = ceilDiv(from.width(), groupColumns * tuning.value("yuv.ITEM_COLUMNS"));
    int down = ceilDiv(from.height(), groupRows * tuning.value("yuv.ITEM_ROWS"));
    int[] items = {across * groupColumns, Math.min(down, MAX_GROUPS_DOWN) * groupRows};
    synchronized (this) {
      kernel.begin();
      for (int plane : new int[] {0, from.layout().uPlane(), from.layout().vPlane()}) {
        kernel.addRegion(planes.get(plane), false);
      }
      kernel.addRegion(to, true);
      addSampling(kernel, from);
      addColors(kernel, YuvFactors.of(from.colors()));
      kernel.launch(call.job(), items.length, items, new int[] {groupColumns, groupRows});
    }
  }

  /** In one transfer where that can be, since each costs about as much as the kernel. */
  private static List<Region> read(Call call, YuvPixels frame) {
    HostPixels joined = frame.joined();
    if (joined == null) {
      return frame.planes().stream().map(call::read).toList();
    }
    Region whole = call.read(joined);
    List<Region> parts = new ArrayList<>();
    int offset = 0;
    for (HostPixels plane : frame.planes()) {
      parts.add(call.job().part(whole, offset, plane.rowBytes(), plane.height()));
      offset += plane.span();
    }
    return parts;
  }

  private Resource<UserKernel> build(Call call) {
    Map<String, Integer> sizes = tuning.of("yuv");
    ProgramSpec spec =
        new ProgramSpec("yuv/yuv.cl")
            .defineAll(sizes)
            .define("FRACTION_BITS", YuvFactors.FRACTION_BITS)
            .purpose("YUV frames");
    return call.keep(UserKernel.create(call.build(spec), NAME), "YUV kernel");
  }

  private static void addSampling(UserKernel kernel, YuvPixels from) {
    YuvPlanes layout = from.layout();
    addStruct(
        kernel,
        layout.yFirst(),
        layout.uFirst(),
        layout.vFirst(),
        layout.lumaStep(),
        layout.chromaStep(),
        layout.shiftX(),
        layout.shiftY(),
        from.originX(),
        from.originY(),
        from.acrossX(),
        from.acrossY());
  }

  private static void addColors(UserKernel kernel, YuvFactors of) {
    addStruct(
        kernel, of.black(), of.luma(), of.blueOfU(), of.greenOfU(), of.greenOfV(), of.redOfV());
  }

  private static void addStruct(UserKernel kernel, int... fields) {
    byte[] struct = Integers.toStruct(fields);
    kernel.addValue(struct, struct.length);
  }
}
