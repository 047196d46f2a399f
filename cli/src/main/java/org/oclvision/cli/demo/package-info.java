/** The demo command and its parts. */
@NullMarked
package org.oclvision.cli.demo;

import org.jspecify.annotations.NullMarked;
