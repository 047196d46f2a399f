/** What the commands share: options, inputs, outputs and errors. */
@NullMarked
package org.oclvision.cli.support;

import org.jspecify.annotations.NullMarked;
