package org.oclvision.hog;

import org.oclvision.internal.Call;
import org.oclvision.internal.ProgramSpec;
import org.oclvision.internal.Resource;
import org.oclvision.internal.ResourceCache;
import org.oclvision.internal.Session;
import org.oclvision.internal.bindings.HogPlan;
import org.oclvision.internal.bindings.HogScorer;
import org.oclvision.internal.bindings.Program;
import org.oclvision.internal.bindings.Region;

/** An accelerator that holds a detector's weights, and scores the blocks that another makes. */
final class ScoringDevice implements AutoCloseable {
  private final Session session;
  private final Resource<HogScorer> scorer;
  private final ResourceCache<WindowLayout.Request, Resource<HogPlan>> plans =
      new ResourceCache<>("HOG detector", HogEngine.KEPT_PLANS);

  ScoringDevice(Session session, HogModel model) {
    ProgramSpec spec = PipelinedScoring.alone(model.geometry());
    float[] weights = PipelinedScoring.arranged(model.weights(), model.geometry());
    this.session = session;
    this.scorer =
        session.call(
            "making a HOG detector",
            call -> {
              Program program = call.build(spec);
              return call.keep(
                  HogScorer.create(
                      call.context(), program, weights, weights.length, (float) model.bias()),
                  "HOG detector");
            });
  }

  /** Scores a pass while the next one is on its way, and the one after that is being made. */
  void score(BlockFeed feed, float threshold, HitList hits) {
    session.run(
        "HOG scoring",
        call -> {
          PlanTable table = feed.plan().table();
          HogPlan plan =
              call.use(
                  plans.get(
                      call,
                      feed.plan().layout().request(),
                      () -> HogEngine.upload(call, table, table.wordsWithoutTaps())));
          scorePasses(call, plan, feed, threshold, call.write(hits.image()));
        });
  }

  @Override
  public void close() {
    plans.close();
    scorer.close();
  }

  private void scorePasses(Call call, HogPlan plan, BlockFeed feed, float threshold, Region hits) {
    Region[] received = {feed.bufferOn(call), feed.bufferOn(call)};
    int passes = feed.plan().table().passes().size();
    int previousUpload = -1;
    feed.start(0);
    for (int pass = 0; pass < passes; pass++) {
      if (pass + 1 < passes) {
        // The next pass comes home into the memory from which the previous one is being sent.
        if (previousUpload >= 0) {
          call.job().awaitCommand(previousUpload);
        }
        feed.start(pass + 1);
      }
      Region blocks = received[pass % 2];
      call.job().upload(blocks, 0, feed.lines(pass), feed.await(pass), BlockFeed.LINE_BYTES);
      previousUpload = call.job().commandCount() - 1;
      call.use(scorer).score(call.job(), plan, pass, blocks, threshold, hits);
      call.job().submit();
    }
  }
}
