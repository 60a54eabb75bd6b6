/** Metrics for anyone's outputs, with no server. */
@NullMarked
package io.bifocal.cli.score;

import org.jspecify.annotations.NullMarked;
