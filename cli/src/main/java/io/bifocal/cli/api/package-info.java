/** The client of the REST API. */
@NullMarked
package io.bifocal.cli.api;

import org.jspecify.annotations.NullMarked;
