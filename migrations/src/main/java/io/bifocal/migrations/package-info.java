/** The database schema. */
@NullMarked
package io.bifocal.migrations;

import org.jspecify.annotations.NullMarked;
