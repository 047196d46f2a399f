/** The {@code pose} command, with OpenPose's flags and files. */
@NullMarked
package org.oclvision.cli.pose;

import org.jspecify.annotations.NullMarked;
