package org.oclvision.warp;

import static org.oclvision.internal.Integers.ceilDiv;

import org.jspecify.annotations.Nullable;
import org.oclvision.PixelImage;
import org.oclvision.Schedule;
import org.oclvision.internal.Call;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Resource;
import org.oclvision.internal.ResourceCache;
import org.oclvision.internal.Session;
import org.oclvision.internal.Tuning;
import org.oclvision.internal.bindings.Region;
import org.oclvision.internal.bindings.WarpKernels;

/** The kernels for one kind of pixel, filter and mapping, and the shapes of their launches. */
final class WarpProgram implements ResourceCache.Entry {
  private static final int TILE_GROUP_COLUMNS = 8;

  /** Most drivers take no more work-groups than this down a launch. */
  private static final int MAX_GROUPS_DOWN = 65_535;

  /** A program's file, and the kernel in it that works in patches. */
  private enum Source {
    ANY_WARP("warp/warp.cl", "warp_directly"),
    GPU_AREA("warp/area.cl", "resize_by_area"),
    CPU_RESIZE("warp/resize.cl", "resize"),
    CPU_LINEAR_BYTES("warp/resize_bytes.cl", "resize"),
    CPU_NEAREST("warp/resize_nearest.cl", "resize");

    private final String file;
    private final String kernel;

    Source(String file, String kernel) {
      this.file = file;
      this.kernel = kernel;
    }
  }

  /** All that a program is specialised on. A CPU resizes {@code axisByAxis} where it can. */
  record Key(
      int channels,
      int sampleBytes,
      Interpolation interpolation,
      Mapping.Kind mapping,
      boolean axisByAxis) {
    int pixelBytes() {
      return channels * sampleBytes;
    }

    /** Whether most positions are shifts from an anchor, as kernels/warp/anchor.h explains. */
    private boolean isAnchored() {
      return (mapping == Mapping.Kind.PERSPECTIVE || mapping == Mapping.Kind.UNDISTORT)
          && sampleBytes == 1
          && interpolation != Interpolation.NEAREST;
    }

    private String gpuPatch() {
      if (interpolation == Interpolation.AREA) {
        return "warp.AREA_";
      }
      return isAnchored() ? "warp.ANCHORED_" : "warp.PATCH_";
    }

    private Source source() {
      if (axisByAxis && interpolation == Interpolation.LINEAR && sampleBytes == 1 && channels > 2) {
        return Source.CPU_LINEAR_BYTES;
      }
      if (axisByAxis) {
        return interpolation == Interpolation.NEAREST ? Source.CPU_NEAREST : Source.CPU_RESIZE;
      }
      return interpolation == Interpolation.AREA ? Source.GPU_AREA : Source.ANY_WARP;
    }
  }

  private final Key key;
  private final int patchColumns;
  private final int patchRows;
  private final int groupSize;
  private final int tileWidth;
  private final int tileHeight;
  private final int tileGroup;
  private final long boxBytes;
  private final boolean tiled;
  private final boolean picksRows;
  private final Resource<WarpKernels> kernels;

  @SuppressWarnings("EnumOrdinal") // The kernels count the mappings in the same order.
  WarpProgram(Session session, Call call, Key key) {
    Tuning tuning = session.tuning();
    boolean area = key.interpolation == Interpolation.AREA;
    boolean cpu = tuning.schedule() == Schedule.CPU;
    int largestGroup = session.device().maxWorkGroupSize();
    this.key = key;
    int lanes = cpu ? vectorLanes(tuning) : 1;
    String patch = cpu ? "warp.PATCH_" : key.gpuPatch();
    int patchSteps = tuning.value(patch + "STEPS");
    patchColumns = key.axisByAxis ? tuning.value("warp.RESIZE_COLUMNS") : lanes * patchSteps;
    patchRows = tuning.value(key.axisByAxis ? "warp.RESIZE_ROWS" : patch + "ROWS");
    groupSize = cpu ? 1 : Math.min(tuning.value("warp.GROUP_SIZE"), largestGroup);
    boolean small = !cpu && key.pixelBytes() <= tuning.value("warp.SMALL_PIXEL_BYTES");
    String tile = small ? "warp.SMALL_" : "warp.LARGE_";
    tileWidth = cpu ? 0 : tuning.value(tile + "TILE_WIDTH");
    tileHeight = cpu ? 0 : tuning.value(tile + "TILE_HEIGHT");
    int groupRows = cpu ? 0 : tuning.value(tile + "GROUP_ROWS");
    tileGroup = groupRows * TILE_GROUP_COLUMNS;
    boxBytes =
        session.device().localMemoryBytes()
            - tileHeight * ((long) tileWidth * key.pixelBytes() + 32);
    picksRows = !cpu && !area;
    tiled =
        key.mapping == Mapping.Kind.AFFINE
            && !area
            && !cpu
            && (small || key.interpolation.taps() >= tuning.value("warp.LARGE_TILED_TAPS"))
            && tileGroup <= largestGroup;
    ProgramSpec spec =
        new ProgramSpec(key.source().file)
            .define("PATCH_ROWS", patchRows)
            .define("TILE_WIDTH", tileWidth)
            .define("TILE_HEIGHT", tileHeight)
            .define("GROUP_ROWS", groupRows)
            .define("LANES", lanes)
            .define("PATCH_STEPS", patchSteps)
            .define("CHANNELS", key.channels)
            .define("SAMPLE_BYTES", key.sampleBytes)
            .define("TAPS", Math.max(1, key.interpolation.taps()))
            .define("MAPPING", key.mapping.ordinal())
            .define("ANCHORED", key.isAnchored())
            .define("TILED", tiled);
    if (key.axisByAxis) {
      spec.define("RESIZE_COLUMNS", patchColumns).define("AREA", area);
    }
    if (tuning.schedule() == Schedule.NVIDIA && tuning.value("warp.REGISTERS") > 0) {
      spec.option("-cl-nv-maxrregcount=" + tuning.value("warp.REGISTERS"));
    }
    kernels =
        call.keep(WarpKernels.create(call.build(spec), key.source().kernel, tiled), "warp kernels");
  }

  @Override
  public Resource<?> resource() {
    return kernels;
  }

  void run(Call call, Warp warp, Mapping mapping, PixelImage source, PixelImage destination) {
    WarpArguments arguments = new WarpArguments(mapping, warp.border(), source.format());
    boolean transparent = warp.border() == Border.TRANSPARENT;
    WarpKernels warps = call.use(kernels);
    SourceBox box = tiled && !transparent ? boxFor((Mapping.Affine) mapping, destination) : null;
    int taps = key.interpolation.taps();
    boolean skipsRows = warp.isPlainResize() && destination.height() * taps < source.height();
    Region from;
    if (picksRows && box == null && skipsRows && call.stages(source)) {
      int[] rows = ((Mapping.Affine) mapping).rowsRead(source.height(), destination.height(), taps);
      from = call.readRows(source, rows);
      arguments.pickedRows();
    } else {
      from = call.readApartFrom(source, destination);
    }
    Region to = transparent ? call.update(destination) : call.write(destination);
    if (box != null) {
      int across = ceilDiv(destination.width(), tileWidth);
      int down = ceilDiv(destination.height(), tileHeight);
      int[] words = arguments.box(box).onGroups(across, down, tileGroup, 1);
      warps.warpInTiles(call.job(), from, to, words, box.bytes());
      return;
    }
    int[] words = inPatches(arguments, mapping, destination);
    if (key.source() == Source.GPU_AREA) {
      warps.resizeByArea(call.job(), from, to, words);
    } else if (mapping instanceof Mapping.Remap maps) {
      Region x = call.readApartFrom(maps.x(), destination);
      Region y = maps.y() == maps.x() ? x : call.readApartFrom(maps.y(), destination);
      warps.remap(call.job(), from, to, x, y, words);
    } else {
      warps.warp(call.job(), from, to, words);
    }
  }

  private static int vectorLanes(Tuning tuning) {
    return Math.min(tuning.value("warp.MAX_LANES"), tuning.floatsPerVector()) >= 16 ? 16 : 8;
  }

  /** Null where tiles would not fit, or would not pay. */
  private @Nullable SourceBox boxFor(Mapping.Affine mapping, PixelImage destination) {
    int taps = key.interpolation.taps();
    // A warp that shrinks would copy more into a tile's box than its taps read.
    boolean sharesTaps = mapping.sourcePixelsPerPixel() <= Math.max(1.5, taps * taps / 2.0);
    if (!sharesTaps || ceilDiv(destination.height(), tileHeight) > MAX_GROUPS_DOWN) {
      return null;
    }
    SourceBox box = SourceBox.of(mapping, tileWidth, tileHeight, taps, key.pixelBytes());
    return box.fits(boxBytes) ? box : null;
  }

  /** Neighbouring work-items should read few cache lines: a row of them, or a block if it turns. */
  private int[] inPatches(WarpArguments arguments, Mapping mapping, PixelImage destination) {
    int columns = Math.min(groupSize, mapping.crossesRows() ? 8 : 32);
    int rows = groupSize / columns;
    return arguments.onGroups(
        ceilDiv(destination.width(), columns * patchColumns),
        Math.min(MAX_GROUPS_DOWN, ceilDiv(destination.height(), rows * patchRows)),
        columns,
        rows);
  }
}
