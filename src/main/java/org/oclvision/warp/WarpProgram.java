package org.oclvision.warp;

import org.jspecify.annotations.Nullable;
import org.oclvision.PixelImage;
import org.oclvision.internal.Call;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Resource;
import org.oclvision.internal.ResourceCache;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.Region;
import org.oclvision.internal.bindings.WarpKernels;

/** Builds and launches the kernels for one kind of pixel, filter and mapping. */
final class WarpProgram implements ResourceCache.Entry {
  private final ProgramKey key;
  private final Patches patches;
  private final @Nullable Tiles tiles;
  private final Resource<WarpKernels> kernels;

  WarpProgram(Session session, Call call, ProgramKey key) {
    this.key = key;
    patches = Patches.of(session, key);
    tiles = Tiles.of(session, key);
    ProgramSpec spec = key.spec().define("TILED", tiles != null);
    patches.defineIn(spec);
    if (tiles != null) {
      tiles.defineIn(spec);
    }
    kernels =
        call.keep(
            WarpKernels.create(call.build(spec), key.kernel(), tiles != null), "warp kernels");
  }

  @Override
  public Resource<?> resource() {
    return kernels;
  }

  void run(Call call, Warp warp, Mapping mapping, PixelImage source, PixelImage destination) {
    WarpArguments arguments = new WarpArguments(mapping, warp.border(), source.format());
    boolean transparent = warp.border() == Border.TRANSPARENT;
    WarpKernels warps = call.use(kernels);
    if (tiles != null && !transparent) {
      SourceBox box = tiles.boxFor((Mapping.Affine) mapping, destination);
      if (box != null) {
        Region from = call.readApartFrom(source, destination);
        int[] words = tiles.cover(destination, arguments.box(box));
        warps.warpInTiles(call.job(), from, call.write(destination), words, box.bytes());
        return;
      }
    }
    Region from;
    if (canSkipRows(warp, source, destination) && call.stages(source)) {
      int[] rows =
          ((Mapping.Affine) mapping).rowsRead(source.height(), destination.height(), key.taps());
      from = call.readRows(source, rows);
      arguments.pickedRows();
    } else {
      from = call.readApartFrom(source, destination);
    }
    Region to = transparent ? call.update(destination) : call.write(destination);
    int[] words = patches.cover(destination, mapping, arguments);
    if (key.isArea() && !key.axisByAxis()) {
      warps.resizeByArea(call.job(), from, to, words);
    } else if (mapping instanceof Mapping.Remap maps) {
      Region x = call.readApartFrom(maps.x(), destination);
      Region y = maps.y() == maps.x() ? x : call.readApartFrom(maps.y(), destination);
      warps.remap(call.job(), from, to, x, y, words);
    } else {
      warps.warp(call.job(), from, to, words);
    }
  }

  /** Whether some of the source's rows go unread, and the kernel can do without them. */
  private boolean canSkipRows(Warp warp, PixelImage source, PixelImage destination) {
    return warp.isPlainResize()
        && !key.isArea()
        && !key.axisByAxis()
        && destination.height() * key.taps() < source.height();
  }
}
