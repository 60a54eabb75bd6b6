/** The command line. */
@NullMarked
package io.bifocal.cli;

import org.jspecify.annotations.NullMarked;
