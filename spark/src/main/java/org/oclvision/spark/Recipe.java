package org.oclvision.spark;

import java.io.Serializable;
import org.oclvision.Accelerator;

/** How to build a model on an accelerator. Equal recipes share what one of them built. */
interface Recipe<E extends AutoCloseable> extends Serializable {
  E build(Accelerator accelerator);
}
