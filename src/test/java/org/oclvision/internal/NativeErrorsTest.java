package org.oclvision.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import java.util.Map;
import org.oclvision.OclVisionException;
import org.oclvision.OutOfDeviceMemoryException;
import org.oclvision.internal.bindings.Memory;
import org.oclvision.testing.TestDevices;
import org.testng.SkipException;
import org.testng.annotations.Test;

public class NativeErrorsTest {
  @Test
  public void aDriversRefusalNamesOperationStatusAndDevice() {
    if (TestDevices.best().device().platform().equals("NVIDIA CUDA")) {
      throw new SkipException("this driver refuses a buffer only when it is first used");
    }
    Session session = Internals.session(TestDevices.best());
    assertThatExceptionOfType(OutOfDeviceMemoryException.class)
        .isThrownBy(() -> session.run("hoarding", call -> Memory.create(call.context(), 1L << 50)))
        .withMessageContainingAll("hoarding", session.device().name(), "clCreateBuffer")
        .satisfies(e -> assertThat(e.getMessage()).contains(e.status().orElseThrow()));
  }

  @Test
  public void aShortageOnTheHostIsOneOfMemoryToo() {
    for (String message :
        List.of("std::bad_alloc", "OpenCL -6\nclCreateBuffer\n", "OpenCL -6\nclBuildProgram\n")) {
      assertThat(NativeErrors.translate(new RuntimeException(message), "", ""))
          .isInstanceOf(OutOfDeviceMemoryException.class);
    }
  }

  @Test
  public void statusesHaveTheirNames() {
    Map.of(
            -1, "CL_DEVICE_NOT_FOUND",
            -2, "CL_DEVICE_NOT_AVAILABLE",
            -3, "CL_COMPILER_NOT_AVAILABLE",
            -4, "CL_MEM_OBJECT_ALLOCATION_FAILURE",
            -13, "CL_MISALIGNED_SUB_BUFFER_OFFSET",
            -37, "CL_INVALID_HOST_PTR",
            -5, "CL_OUT_OF_RESOURCES",
            -54, "CL_INVALID_WORK_GROUP_SIZE",
            -9999, "an unknown status")
        .forEach(
            (code, name) -> {
              RuntimeException thrown = new RuntimeException("OpenCL " + code + "\nclFlush\n");
              assertThat(((OclVisionException) NativeErrors.translate(thrown, "", "")).status())
                  .contains(name);
            });
  }
}
