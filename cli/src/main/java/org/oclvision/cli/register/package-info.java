/** The register command. */
@NullMarked
package org.oclvision.cli.register;

import org.jspecify.annotations.NullMarked;
