/** Experiment files: reading them, filling in defaults and pinning their data. */
@NullMarked
package io.bifocal.orchestrator.spec;

import org.jspecify.annotations.NullMarked;
