/** Small programs that use the library as an application does. */
@NullMarked
package org.oclvision.examples;

import org.jspecify.annotations.NullMarked;
