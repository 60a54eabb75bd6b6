package io.bifocal.orchestrator.workflow;

import java.util.Map;

/** @param pools by the name of each stage that needs one; such a stage is skipped if it is not here */
public record ExperimentPlan(String experimentId, Map<String, String> pools) {}
