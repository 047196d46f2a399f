/** Runs the frames of images, videos and cameras through devices, and files the drawings. */
@NullMarked
package org.oclvision.cli.frames;

import org.jspecify.annotations.NullMarked;
