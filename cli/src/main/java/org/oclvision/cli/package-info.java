/** {@link org.oclvision.cli.Main}, and the commands that need only one class. */
@NullMarked
package org.oclvision.cli;

import org.jspecify.annotations.NullMarked;
