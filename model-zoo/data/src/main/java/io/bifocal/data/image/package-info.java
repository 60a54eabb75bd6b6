/** Pictures in memory and on disk. */
@NullMarked
package io.bifocal.data.image;

import org.jspecify.annotations.NullMarked;
