/** Multi-person pose estimation with OpenPose's body models, and networks trained like them. */
@NullMarked
package org.oclvision.pose;

import org.jspecify.annotations.NullMarked;
