/** The stages of an experiment. */
@NullMarked
package io.bifocal.workers.stage;

import org.jspecify.annotations.NullMarked;
