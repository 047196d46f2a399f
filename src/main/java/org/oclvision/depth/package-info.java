/** RGB-D registration: depth as the colour camera sees it, and the reverse. */
@NullMarked
package org.oclvision.depth;

import org.jspecify.annotations.NullMarked;
