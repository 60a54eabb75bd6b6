/** Dataset folders as users bring them, and the records that a stored version keeps. */
@NullMarked
package io.bifocal.data.dataset;

import org.jspecify.annotations.NullMarked;
