/** Matches Java arguments to the parameters of users' kernels, and launches those. */
@NullMarked
package org.oclvision.internal.launch;

import org.jspecify.annotations.NullMarked;
