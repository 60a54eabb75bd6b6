/** Immutable dataset versions and the imports that make them. */
@NullMarked
package io.bifocal.registry.dataset;

import org.jspecify.annotations.NullMarked;
