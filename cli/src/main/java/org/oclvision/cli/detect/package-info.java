/** What the detect command shares with its benchmark. */
@NullMarked
package org.oclvision.cli.detect;

import org.jspecify.annotations.NullMarked;
