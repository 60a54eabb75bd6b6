/** Commands that queue, follow and show experiments. */
@NullMarked
package io.bifocal.cli.experiment;

import org.jspecify.annotations.NullMarked;
