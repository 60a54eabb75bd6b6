/** Queueing and watching experiments. */
@NullMarked
package io.bifocal.web.experiment;

import org.jspecify.annotations.NullMarked;
