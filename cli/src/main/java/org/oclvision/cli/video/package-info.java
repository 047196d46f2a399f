/** Decoding and encoding with FFmpeg, whose libraries load only when this package is used. */
@NullMarked
package org.oclvision.cli.video;

import org.jspecify.annotations.NullMarked;
