/** Accepts work and sees it through Temporal. */
@NullMarked
package io.bifocal.orchestrator;

import org.jspecify.annotations.NullMarked;
