package io.bifocal.registry.mlflow;

import static java.util.Objects.requireNonNull;

import io.bifocal.registry.Database;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.experiment.Curves;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.Outbox;
import io.bifocal.registry.experiment.StageName;
import java.io.FileNotFoundException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Gatherers;
import tools.jackson.databind.JsonNode;

/** Brings one part of an experiment's MLflow run up to date. Every call may safely be repeated. */
final class RunWriter {
    // MLflow's limits for one batch.
    private static final int METRICS_PER_BATCH = 1000;
    private static final int PAIRS_PER_BATCH = 100;

    private final MlflowApi api;
    private final Database database;
    private final Curves curves;
    private final ArtifactStore store;
    private final Experiment experiment;
    private final Experiment.MlflowRun run;

    RunWriter(MlflowApi api, Database database, Curves curves, ArtifactStore store, Experiment experiment) {
        this.api = api;
        this.database = database;
        this.curves = curves;
        this.store = store;
        this.experiment = experiment;
        this.run = Objects.requireNonNullElseGet(experiment.mlflow(), this::createRun);
    }

    void send(Outbox.Topic topic) {
        switch (topic) {
            case SUBMISSION -> {
                log("params", Entities.parameters(experiment), PAIRS_PER_BATCH);
                api.post("runs/log-inputs", Map.of("run_id", run.runId(), "datasets", Entities.datasets(experiment)));
                upload("", Experiment.SPEC);
                sendStatus();
            }
            case STATUS -> sendStatus();
            case CURVES -> sendCurves();
            case SCORES -> log("metrics", Entities.scores(experiment), METRICS_PER_BATCH);
            case WEIGHTS -> upload("model/", Experiment.WEIGHTS);
            case EXPORT -> {
                upload("model/", Experiment.ONNX);
                api.upload(artifacts() + "model/MLmodel", BodyPublishers.ofString(Entities.modelFile(run.runId())));
                log("metrics", Entities.export(experiment), METRICS_PER_BATCH);
            }
            case MODEL -> registerModel();
        }
    }

    private Experiment.MlflowRun createRun() {
        String name = "bifocal-" + experiment.task();
        // Tells MLflow's page that these runs train models, and are no traces of a language model.
        var kind = new Entities.Pair("mlflow.experimentKind", "custom_model_development");
        api.createIfAbsent("experiments/create", Map.of("name", name, "tags", List.of(kind)));
        String group = api.get("experiments/get-by-name", "experiment_name", name)
                .at("/experiment/experiment_id")
                .asString();
        // The answer to an earlier request may have been lost.
        JsonNode found = api.post(
                        "runs/search",
                        Map.of(
                                "experiment_ids", List.of(group),
                                "filter", "tags.`%s` = '%s'".formatted(Entities.ID_TAG, experiment.id())))
                .at("/runs/0");
        if (found.isMissingNode()) {
            found = api.post(
                            "runs/create",
                            Map.of(
                                    "experiment_id", group,
                                    "run_name", experiment.name(),
                                    "user_id", experiment.submittedBy(),
                                    "start_time", experiment.createdAt().toEpochMilli(),
                                    "tags", Entities.tags(experiment)))
                    .get("run");
        }
        String runId = found.at("/info/run_id").asString();
        database.update("insert into mlflow_run values (?, ?, ?)", experiment.id(), group, runId);
        return new Experiment.MlflowRun(group, runId);
    }

    private void sendStatus() {
        log("tags", Entities.tags(experiment), PAIRS_PER_BATCH);
        var update = new HashMap<String, Object>(
                Map.of("run_id", run.runId(), "status", Entities.status(experiment.status())));
        Instant end = experiment.finishedAt();
        if (end != null) {
            update.put("end_time", end.toEpochMilli());
        }
        api.post("runs/update", update);
    }

    /** MLflow cannot forget a point, so it is given only those that no retry will take again. */
    private void sendCurves() {
        String table = experiment.stage(StageName.TRAIN).status().finished() ? "curve_point" : "checkpoint";
        int settled = database.value(
                Integer.class,
                "select coalesce(max(step), 0) from " + table + " where experiment_id = ?",
                experiment.id());
        int sent =
                database.value(Integer.class, "select step from mlflow_run where experiment_id = ?", experiment.id());
        while (sent < settled) {
            int next = Math.min(settled, sent + METRICS_PER_BATCH);
            log("metrics", Entities.curves(curves.between(experiment.id(), sent, next)), METRICS_PER_BATCH);
            database.update("update mlflow_run set step = ? where experiment_id = ?", next, experiment.id());
            sent = next;
        }
    }

    private void registerModel() {
        Experiment.Registered model = requireNonNull(experiment.modelVersion());
        api.createIfAbsent("registered-models/create", Map.of("name", model.name()));
        if (api.get("model-versions/search", "filter", "run_id = '" + run.runId() + "'")
                .path("model_versions")
                .isEmpty()) {
            api.post(
                    "model-versions/create",
                    Map.of(
                            "name", model.name(),
                            "run_id", run.runId(),
                            "source", "mlflow-artifacts:/" + artifacts() + "model",
                            "tags",
                                    List.of(
                                            new Entities.Pair(Entities.ID_TAG, experiment.id()),
                                            new Entities.Pair("bifocal.version", String.valueOf(model.version())))));
        }
    }

    private void log(String kind, List<?> entries, int perBatch) {
        entries.stream()
                .gather(Gatherers.windowFixed(perBatch))
                .forEach(batch -> api.post("runs/log-batch", Map.of("run_id", run.runId(), kind, batch)));
    }

    private void upload(String folder, String name) {
        Path file = store.path(experiment.artifact(name).orElseThrow().sha256());
        try {
            api.upload(artifacts() + folder + name, BodyPublishers.ofFile(file));
        } catch (FileNotFoundException e) {
            throw new IllegalStateException(name + " is missing from the artifact store", e);
        }
    }

    private String artifacts() {
        return run.experimentId() + "/" + run.runId() + "/artifacts/";
    }
}
