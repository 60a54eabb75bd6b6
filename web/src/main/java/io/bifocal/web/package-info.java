/** The web program: the REST API and the console. */
@NullMarked
package io.bifocal.web;

import org.jspecify.annotations.NullMarked;
