/** The detect command. */
@NullMarked
package org.oclvision.cli.detect;

import org.jspecify.annotations.NullMarked;
