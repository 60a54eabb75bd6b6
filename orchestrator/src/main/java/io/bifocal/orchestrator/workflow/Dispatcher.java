package io.bifocal.orchestrator.workflow;

import io.bifocal.registry.Chore;
import io.bifocal.registry.OpenWorkflows;
import io.bifocal.registry.Status;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import java.time.Duration;
import java.util.Locale;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import tools.jackson.databind.json.JsonMapper;

/** Keeps Temporal and Postgres in step. Any number of programs may do so at once. */
@Configuration(proxyBeanMethods = false)
class Dispatcher {
    /** With the interval, this bounds the load on Temporal however long the queue is. */
    private static final int CHECKS_PER_ROUND = 50;

    private final WorkflowClient client;
    private final OpenWorkflows workflows;
    private final EndingActivities endings;

    Dispatcher(WorkflowClient client, OpenWorkflows workflows, EndingActivities endings) {
        this.client = client;
        this.workflows = workflows;
        this.endings = endings;
    }

    /** Submissions wake it. The interval matters only after an outage. */
    @Bean
    Chore workflowStarter() {
        return new Chore(
                "Workflow starter",
                Duration.ofSeconds(2),
                () -> workflows.unstarted().forEach(this::start));
    }

    @Bean
    Chore workflowChecker() {
        return new Chore(
                "Workflow checker",
                Duration.ofSeconds(5),
                () -> workflows.nextToCheck(CHECKS_PER_ROUND).forEach(this::check));
    }

    private void start(OpenWorkflows.Entry entry) {
        var options = WorkflowOptions.newBuilder()
                .setWorkflowId(workflowId(entry))
                .setWorkflowIdReusePolicy(WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE)
                .setTaskQueue(TaskQueues.CONTROL)
                .build();
        try {
            switch (entry.kind()) {
                case EXPERIMENT ->
                    WorkflowClient.start(
                            client.newWorkflowStub(ExperimentWorkflow.class, options)::run,
                            JsonMapper.shared().treeToValue(entry.input(), ExperimentPlan.class));
                case IMPORT ->
                    WorkflowClient.start(client.newWorkflowStub(ImportWorkflow.class, options)::run, entry.subjectId());
            }
        } catch (WorkflowExecutionAlreadyStarted _) {
            // Another program was first, or this one died before it could note that it had been.
        }
        workflows.markStarted(entry);
    }

    private void check(OpenWorkflows.Entry entry) {
        try {
            WorkflowExecutionStatus status =
                    client.newUntypedWorkflowStub(workflowId(entry)).describe().getStatus();
            switch (status) {
                case WORKFLOW_EXECUTION_STATUS_TERMINATED ->
                    end(entry, Status.CANCELLED, "Its workflow was terminated in Temporal.");
                case WORKFLOW_EXECUTION_STATUS_CANCELED ->
                    end(entry, Status.CANCELLED, "Its workflow was cancelled in Temporal.");
                case WORKFLOW_EXECUTION_STATUS_COMPLETED,
                        WORKFLOW_EXECUTION_STATUS_FAILED,
                        WORKFLOW_EXECUTION_STATUS_TIMED_OUT ->
                    end(
                            entry,
                            Status.FAILED,
                            "Its workflow ended without recording a result. Temporal's page for " + workflowId(entry)
                                    + " says why.");
                default -> {}
            }
        } catch (WorkflowNotFoundException _) {
            // Temporal has lost its data. A new workflow passes over the stages that have ended.
            start(entry);
        }
    }

    /** Changes nothing if the workflow recorded its own ending. */
    private void end(OpenWorkflows.Entry entry, Status status, String reason) {
        switch (entry.kind()) {
            case EXPERIMENT -> endings.endExperiment(entry.subjectId(), status, null, reason);
            case IMPORT -> endings.failImport(entry.subjectId(), reason);
        }
    }

    private static String workflowId(OpenWorkflows.Entry entry) {
        return entry.kind().name().toLowerCase(Locale.ROOT) + "-" + entry.subjectId();
    }
}
