/** The runtime behind the root package. Not exported, and free to change. */
@NullMarked
package org.oclvision.internal;

import org.jspecify.annotations.NullMarked;
