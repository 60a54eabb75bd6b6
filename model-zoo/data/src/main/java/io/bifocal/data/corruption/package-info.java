/** Damage done to samples on purpose, to measure robustness. */
@NullMarked
package io.bifocal.data.corruption;

import org.jspecify.annotations.NullMarked;
