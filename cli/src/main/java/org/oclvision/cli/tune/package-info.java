/** The tune command, which searches tile sizes and schedules on the user's device. */
@NullMarked
package org.oclvision.cli.tune;

import org.jspecify.annotations.NullMarked;
