/** The record of all work, in Postgres and the artifact store. */
@NullMarked
package io.bifocal.registry;

import org.jspecify.annotations.NullMarked;
