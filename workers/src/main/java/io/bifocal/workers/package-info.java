/** The worker program. */
@NullMarked
package io.bifocal.workers;

import org.jspecify.annotations.NullMarked;
