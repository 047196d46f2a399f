package org.oclvision.internal;

import java.lang.reflect.Field;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bytedeco.opencl.global.OpenCL;
import org.oclvision.OclVisionException;
import org.oclvision.OutOfDeviceMemoryException;
import org.oclvision.ProgramBuildException;

/** Turns what the C++ layer throws (runtime/opencl.h) into the library's exceptions. */
final class NativeErrors {
  private static final Pattern OPENCL_ERROR =
      Pattern.compile("OpenCL (-?\\d+)\n(\\w+)\n(.*)", Pattern.DOTALL);

  /** The preset's negative constants that are no statuses. */
  private static final Pattern OTHER_CONSTANT =
      Pattern.compile(".*_(MIN|MAX|EXP|ALL)|CL_BUILD_(NONE|ERROR|IN_PROGRESS)");

  /** A CPU device's memory is the host's. */
  private static final Set<Integer> OUT_OF_MEMORY =
      Set.of(
          OpenCL.CL_MEM_OBJECT_ALLOCATION_FAILURE,
          OpenCL.CL_INVALID_BUFFER_SIZE,
          OpenCL.CL_OUT_OF_HOST_MEMORY);

  private NativeErrors() {}

  /** Anything that did not come from C++ is returned as it is. */
  static RuntimeException translate(RuntimeException thrown, String operation, String device) {
    if (thrown.getClass() != RuntimeException.class) {
      return thrown;
    }
    String failed = operation + " failed on " + device + ": ";
    Matcher error = OPENCL_ERROR.matcher(String.valueOf(thrown.getMessage()));
    if ("std::bad_alloc".equals(thrown.getMessage())) {
      return new OutOfDeviceMemoryException(failed + "the host is out of memory", null);
    }
    if (!error.matches()) {
      return new OclVisionException(failed + thrown.getMessage(), null, thrown);
    }
    int code = Integer.parseInt(error.group(1));
    String status = statusName(code);
    String detail = error.group(3);
    String message = failed + error.group(2) + " gave " + status + " (" + code + ")";
    if (error.group(2).equals("clBuildProgram") && !OUT_OF_MEMORY.contains(code)) {
      return new ProgramBuildException(message, status, detail);
    }
    if (!detail.isEmpty()) {
      message += " for " + detail;
    }
    return OUT_OF_MEMORY.contains(code)
        ? new OutOfDeviceMemoryException(message, status)
        : new OclVisionException(message, status, null);
  }

  static String statusName(int code) {
    for (Field field : OpenCL.class.getFields()) {
      try {
        if (field.getType() == int.class
            && field.getInt(null) == code
            && !OTHER_CONSTANT.matcher(field.getName()).matches()) {
          return field.getName();
        }
      } catch (IllegalAccessException e) {
        throw new LinkageError("a public constant is not readable", e);
      }
    }
    return "an unknown status";
  }
}
