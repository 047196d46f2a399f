/** The compile command. */
@NullMarked
package org.oclvision.cli.compile;

import org.jspecify.annotations.NullMarked;
