/** Paired images, their labels, and what each task does with them. */
@NullMarked
package io.bifocal.data;

import org.jspecify.annotations.NullMarked;
