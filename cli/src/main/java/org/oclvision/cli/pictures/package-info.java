/** Shows results on images. */
@NullMarked
package org.oclvision.cli.pictures;

import org.jspecify.annotations.NullMarked;
