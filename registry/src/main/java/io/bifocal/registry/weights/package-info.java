/** Weights that a training starts from. */
@NullMarked
package io.bifocal.registry.weights;

import org.jspecify.annotations.NullMarked;
