package io.bifocal.orchestrator.workflow;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.temporal.testing.WorkflowReplayer;
import io.temporal.workflow.Workflow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The histories were recorded from real runs. An upgrade that cannot replay them would strand running experiments. */
class ReplayTest {
    @ParameterizedTest
    @ValueSource(strings = {"every-stage", "resumed", "failed", "cancelled"})
    void experimentsThatAnEarlierVersionBeganCanGoOn(String history) throws Exception {
        WorkflowReplayer.replayWorkflowExecutionFromResource(
                "histories/" + history + ".json", ExperimentWorkflowImpl.class);
    }

    @Test
    void importsThatAnEarlierVersionBeganCanGoOn() throws Exception {
        WorkflowReplayer.replayWorkflowExecutionFromResource("histories/import.json", ImportWorkflowImpl.class);
    }

    @Test
    void aChangeToTheOrderOfStagesIsCaught() {
        assertThatThrownBy(() -> WorkflowReplayer.replayWorkflowExecutionFromResource(
                        "histories/every-stage.json", TrainsFirst.class))
                .hasMessageContaining("NonDeterministicException");
    }

    public static class TrainsFirst implements ExperimentWorkflow {
        @Override
        public void run(ExperimentPlan plan) {
            Workflow.newActivityStub(
                            StageActivities.class,
                            Calls.heartbeating(TaskQueues.CONTROL, 1).build())
                    .train(plan.experimentId());
        }
    }
}
