package org.oclvision.cli.bench;

import java.util.ArrayList;
import java.util.List;
import org.bytedeco.cuda.cudart.cudaDeviceProp;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.cuda.global.nppc;
import org.bytedeco.cuda.nppc.NppStreamContext;
import org.oclvision.ComputeDevice;
import org.oclvision.warp.Interpolation;

/** What every use of NVIDIA's NPP needs. Failures are {@link AbsentException}s. */
public final class Npp {
  private Npp() {}

  /** The CUDA devices' names, by index. */
  static List<String> devices() {
    int[] count = {0};
    try {
      check(cudart.cudaGetDeviceCount(count));
    } catch (LinkageError e) {
      throw new AbsentException("the CUDA 13 runtime is not installed");
    }
    List<String> names = new ArrayList<>();
    for (int device = 0; device < count[0]; device++) {
      try (cudaDeviceProp facts = factsOf(device)) {
        names.add(facts.name().getString().split("\0", 2)[0]);
      }
    }
    return names;
  }

  /** CUDA's index for one of our devices. */
  public static int indexOf(ComputeDevice device) {
    int index = devices().indexOf(device.name());
    if (index < 0) {
      throw new AbsentException("this is no CUDA device");
    }
    return index;
  }

  /** Makes a device this thread's, and describes its default stream. */
  public static NppStreamContext use(int device) {
    check(cudart.cudaSetDevice(device));
    try (cudaDeviceProp facts = factsOf(device)) {
      NppStreamContext stream = new NppStreamContext().zero();
      return stream
          .nCudaDeviceId(device)
          .nMultiProcessorCount(facts.multiProcessorCount())
          .nMaxThreadsPerMultiProcessor(facts.maxThreadsPerMultiProcessor())
          .nMaxThreadsPerBlock(facts.maxThreadsPerBlock())
          .nSharedMemPerBlock(facts.sharedMemPerBlock())
          .nCudaDevAttrComputeCapabilityMajor(facts.major())
          .nCudaDevAttrComputeCapabilityMinor(facts.minor());
    }
  }

  /** NPP's name for a filter. */
  public static int flagOf(Interpolation filter) {
    return switch (filter) {
      case NEAREST -> nppc.NPPI_INTER_NN;
      case LINEAR -> nppc.NPPI_INTER_LINEAR;
      case AREA -> nppc.NPPI_INTER_SUPER;
      case CUBIC -> nppc.NPPI_INTER_CUBIC;
    };
  }

  /** Takes the status of one of NPP's functions, where a positive one is only a warning. */
  public static void checkWarp(int status) {
    if (status < 0) {
      throw new AbsentException("its warp failed with status " + status);
    }
  }

  private static cudaDeviceProp factsOf(int device) {
    cudaDeviceProp facts = new cudaDeviceProp();
    check(cudart.cudaGetDeviceProperties(facts, device));
    return facts;
  }

  /** Takes the status of one of CUDA's functions. */
  public static void check(int status) {
    if (status != cudart.cudaSuccess) {
      throw new AbsentException("CUDA says: " + cudart.cudaGetErrorString(status).getString());
    }
  }
}
