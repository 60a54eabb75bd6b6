/** LEAF-Mamba: salient objects from RGB with depth or thermal. */
@NullMarked
package io.bifocal.models.leafmamba;

import org.jspecify.annotations.NullMarked;
