/** The random geometry and colour of training pairs, shared by all tasks. */
@NullMarked
package io.bifocal.data.augment;

import org.jspecify.annotations.NullMarked;
