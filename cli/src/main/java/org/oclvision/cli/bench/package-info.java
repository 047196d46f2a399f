/** The bench command, its suites and its reports. */
@NullMarked
package org.oclvision.cli.bench;

import org.jspecify.annotations.NullMarked;
