/** Bifocal's side of the benchmark, and the checks that need a GPU. */
@NullMarked
package io.bifocal.bench;

import org.jspecify.annotations.NullMarked;
