/** What the code that chooses a layer's kernels works with. */
@NullMarked
package org.oclvision.net.launch;

import org.jspecify.annotations.NullMarked;
