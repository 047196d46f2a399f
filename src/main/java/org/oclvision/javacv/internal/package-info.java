/** What JavaCV's adapter shares with the command line. */
@NullMarked
package org.oclvision.javacv.internal;

import org.jspecify.annotations.NullMarked;
