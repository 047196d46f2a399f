package org.oclvision;

/**
 * What an accelerator holds outside the Java heap, where the collector cannot see it. The figures
 * include the buffers that it keeps for reuse.
 *
 * @param liveObjects images, programs, plans and buffers that are not yet released
 * @param allocations how many device and pinned buffers were ever allocated; steady in a video loop
 */
public record ResourceUsage(
    int liveObjects, long deviceBytes, long pinnedBytes, long allocations) {}
