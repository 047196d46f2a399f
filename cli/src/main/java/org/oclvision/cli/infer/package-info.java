/** The infer command, and its inputs and outputs. */
@NullMarked
package org.oclvision.cli.infer;

import org.jspecify.annotations.NullMarked;
