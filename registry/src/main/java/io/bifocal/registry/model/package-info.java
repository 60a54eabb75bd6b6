/** Registered models. */
@NullMarked
package io.bifocal.registry.model;

import org.jspecify.annotations.NullMarked;
