/** Commands that check, generate and register datasets. */
@NullMarked
package io.bifocal.cli.dataset;

import org.jspecify.annotations.NullMarked;
