/** Turns a graph and its input shapes into launches over one arena. */
@NullMarked
package org.oclvision.net.plan;

import org.jspecify.annotations.NullMarked;
