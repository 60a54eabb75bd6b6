/** Experiments, their stages and their results. */
@NullMarked
package io.bifocal.registry.experiment;

import org.jspecify.annotations.NullMarked;
