/** Postgres, Temporal and MLflow as local processes on loopback. */
@NullMarked
package io.bifocal.stack;

import org.jspecify.annotations.NullMarked;
