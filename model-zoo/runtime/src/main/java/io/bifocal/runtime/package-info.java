/** Runs models: weights, prediction and evaluation. */
@NullMarked
package io.bifocal.runtime;

import org.jspecify.annotations.NullMarked;
