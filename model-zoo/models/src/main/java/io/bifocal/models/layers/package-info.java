/** Layers that more than one family uses. Each is a function of a scope, which holds its parameters. */
@NullMarked
package io.bifocal.models.layers;

import org.jspecify.annotations.NullMarked;
