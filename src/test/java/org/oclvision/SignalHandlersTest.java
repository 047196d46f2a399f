package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.Concurrently;
import org.oclvision.testing.TempFolder;
import org.testng.annotations.Test;

public class SignalHandlersTest {
  @Test
  public void busyThreadsSurviveTheFirstBuild() {
    try (TempFolder folder = new TempFolder()) {
      String output =
          new ChildJvm(BusyJvm.class)
              .option("-Xcheck:jni")
              .option("-XX:ErrorFile=" + folder.resolve("crash.log"))
              .environment("OCLVISION_CACHE", "off")
              .environment("POCL_CACHE_DIR", folder.path().toString())
              .run();
      assertThat(output).contains("survived").doesNotContainIgnoringCase("handler");
    }
  }

  /** Takes SIGFPE and SIGSEGV, and stops for collections, while a driver loads and compiles. */
  public static final class BusyJvm {
    private static volatile int zero;
    private static volatile int[] nothing;
    private static volatile Object sink;

    public static void main(String[] arguments) {
      AtomicBoolean built = new AtomicBoolean();
      Concurrently.run(
          4,
          thread -> {
            if (thread == 0) {
              try {
                Accelerator.open().close();
              } finally {
                built.set(true);
              }
            }
            do {
              trap();
              pause();
            } while (!built.get());
            trap();
          });
      System.out.println("survived");
    }

    private static void trap() {
      int caught = 0;
      for (int i = 0; i < 20; i++) {
        try {
          sink = new byte[1 << 14];
          sink = i % 2 == 0 ? 7 / zero : nothing.length;
        } catch (ArithmeticException | NullPointerException e) {
          caught++;
        }
      }
      assertThat(caught).isEqualTo(20);
    }

    /** Leaves the compiler some of a small machine. */
    private static void pause() {
      LockSupport.parkNanos(1_000_000);
    }
  }
}
