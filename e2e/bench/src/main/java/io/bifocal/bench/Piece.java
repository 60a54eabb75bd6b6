package io.bifocal.bench;

import org.jspecify.annotations.Nullable;

/**
 * Work to be timed.
 *
 * @param error how far its result is from the reference; null if there is none
 */
record Piece(Runnable once, @Nullable Double error) {}
