package org.oclvision.tensor;

import org.oclvision.ComputeKernelTest;
import org.oclvision.Schedule;
import org.oclvision.testing.Oclgrind;
import org.testng.annotations.Test;

/** Tensors and views have no races and stay inside their buffers and images. */
public class TensorOclgrindTest {
  @Test(groups = "slow", dataProvider = "schedules", dataProviderClass = Oclgrind.class)
  public void theSimulatorFindsNothing(Schedule schedule) {
    Oclgrind.assertRanEveryKernel(
        Oclgrind.runWithoutInlining(schedule, TensorOclgrindTest.class), "tensor");
  }

  public static void main(String[] arguments) {
    TensorStorageTest storage = new TensorStorageTest();
    TensorArithmeticTest arithmetic = new TensorArithmeticTest();
    TensorKernelTest tensorKernels = new TensorKernelTest();
    for (TensorKind kind : TensorKind.values()) {
      storage.anyChannelCountComesBackAndConvertsToAndFromNchw(kind);
      arithmetic.everyOperationMatchesDoublePrecision(kind);
      arithmetic.anyOperandMayBeTheDestination(kind);
      arithmetic.imagesOfEveryFormatAreNormalized(kind);
      if (kind != TensorKind.PLANAR) {
        tensorKernels.oneTensorMayBeInputAndOutput(kind);
      }
    }
    storage.itemsAndChannelsAreViews();
    arithmetic.overlappingViewsReadTheValuesFromBefore();
    tensorKernels.channelsOfABatchAreDensePointers();

    ComputeKernelTest kernels = new ComputeKernelTest();
    kernels.aViewAtAnyOffsetIsAPointerAndAnAlignedOneIsNotCopied();
    kernels.aConstPointerKeepsTheValuesFromBefore();
    kernels.writableViewsAreTheSameOrApart();
    kernels.hostPinnedAndDeviceImagesAreMirroredInPlace(Schedule.GPU);
  }
}
