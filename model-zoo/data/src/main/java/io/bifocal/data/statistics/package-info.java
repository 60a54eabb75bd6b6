/** How far a score can be trusted: the bootstrap over images. */
@NullMarked
package io.bifocal.data.statistics;

import org.jspecify.annotations.NullMarked;
