/** What commands print: results on standard output, progress on standard error. */
@NullMarked
package io.bifocal.cli.terminal;

import org.jspecify.annotations.NullMarked;
