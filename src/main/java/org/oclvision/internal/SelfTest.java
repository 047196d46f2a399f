package org.oclvision.internal;

import java.util.Arrays;
import org.oclvision.HostImage;
import org.oclvision.NoDeviceException;
import org.oclvision.OclVisionException;
import org.oclvision.PixelFormat;
import org.oclvision.internal.bindings.Native;
import org.oclvision.internal.bindings.Region;

/** Sends a few bytes through a new device. Some broken drivers report success and run nothing. */
final class SelfTest {
  private SelfTest() {}

  static void run(Session session) {
    byte[] sent = {3, 1, 4, 1, 5, 9, 2, 6};
    byte[] received = new byte[sent.length];
    try {
      session.run("the self-test", call -> copy(session, call, sent, received));
    } catch (OclVisionException e) {
      throw broken(session, e);
    }
    if (!Arrays.equals(sent, received)) {
      throw broken(session, new OclVisionException("the self-test got wrong bytes back"));
    }
  }

  private static void copy(Session session, Call call, byte[] sent, byte[] received) {
    Region from = call.read(HostImage.of(sent, sent.length, 1, PixelFormat.GRAY8));
    Region to = call.write(HostImage.of(received, received.length, 1, PixelFormat.GRAY8));
    if (session.programs().mayCompile()) {
      Native.launchSelfTest(
          call.job(), call.build(new ProgramSpec("common/self_test.cl")), from, to);
    } else {
      call.job().copy(from, to);
    }
  }

  private static NoDeviceException broken(Session session, OclVisionException cause) {
    return new NoDeviceException(
        session.device().name()
            + " does not work; PoCL, for one, needs the linker ld (binutils) at run time. "
            + cause.getMessage(),
        cause);
  }
}
