/** Files named by their content. */
@NullMarked
package io.bifocal.registry.artifact;

import org.jspecify.annotations.NullMarked;
