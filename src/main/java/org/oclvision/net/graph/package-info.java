/** What every model format becomes: layers, and the few operations that they are made of. */
@NullMarked
package org.oclvision.net.graph;

import org.jspecify.annotations.NullMarked;
