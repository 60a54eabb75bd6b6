/** Workflows and the activities that they call. Only ids travel through Temporal. */
@NullMarked
package io.bifocal.orchestrator.workflow;

import org.jspecify.annotations.NullMarked;
