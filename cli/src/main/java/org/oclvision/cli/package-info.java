/** The commands. Each is one class, listed in {@link org.oclvision.cli.Main}. */
@NullMarked
package org.oclvision.cli;

import org.jspecify.annotations.NullMarked;
