/** The model families, and what the rest of Bifocal needs to know of any of them. */
@NullMarked
package io.bifocal.models;

import org.jspecify.annotations.NullMarked;
