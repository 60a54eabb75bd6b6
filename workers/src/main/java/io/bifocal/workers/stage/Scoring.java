package io.bifocal.workers.stage;

import io.bifocal.data.Assessment;
import io.bifocal.data.ImageScore;
import io.bifocal.data.Samples;
import io.bifocal.data.corruption.Corruption;
import io.bifocal.data.dataset.SampleRecord;
import io.bifocal.orchestrator.spec.ExperimentSpec;
import io.bifocal.orchestrator.spec.Robustness;
import io.bifocal.registry.experiment.Condition;
import io.bifocal.registry.experiment.DataUse;
import io.bifocal.registry.experiment.Evaluations;
import io.bifocal.registry.experiment.Findings;
import io.bifocal.registry.experiment.Score;
import io.bifocal.runtime.Evaluation;
import io.bifocal.runtime.torch.TorchPredictor;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Component;

/** The evaluate and robustness stages. Each score is kept as soon as it is made, so a retry does only the rest. */
@Component
class Scoring {
    private record Pass(DataUse data, Condition condition, UnaryOperator<Samples> corruption) {}

    private final Inputs inputs;
    private final Evaluations evaluations;
    private final Host host;

    Scoring(Inputs inputs, Evaluations evaluations, Host host) {
        this.inputs = inputs;
        this.evaluations = evaluations;
        this.host = host;
    }

    void evaluate(StageRun run) {
        score(
                run,
                run.experiment().scoredData().stream()
                        .map(data -> new Pass(data, Condition.CLEAN, samples -> samples))
                        .toList());
        run.succeed(() -> {});
    }

    void stress(StageRun run) {
        Robustness tests = run.spec().robustness();
        var passes = new ArrayList<Pass>();
        for (DataUse data : run.experiment().scoredData()) {
            if (tests.scenes()) {
                scoreScenes(run, data);
            }
            for (Corruption corruption : tests.corruptions()) {
                for (int severity : tests.severities(corruption)) {
                    passes.add(new Pass(
                            data,
                            Condition.corrupted(corruption.key(), severity),
                            samples -> corruption.apply(samples, severity)));
                }
            }
        }
        score(run, passes);
        run.succeed(() -> {});
    }

    private void score(StageRun run, List<Pass> passes) {
        if (passes.isEmpty()) {
            return;
        }
        long total = passes.stream().mapToLong(pass -> pass.data().samples()).sum();
        long done = 0;
        run.pulse().reached(done, total);
        ExperimentSpec spec = run.spec();
        try (var predictor = new TorchPredictor(
                spec.model(), inputs.weights(run.experiment()), spec.training().imageSize(), host.device())) {
            for (Pass pass : passes) {
                if (!evaluations.has(run.experiment().id(), pass.data(), pass.condition())) {
                    long before = done;
                    Samples samples = pass.corruption()
                            .apply(inputs.samples(inputs.records(run.experiment(), List.of(pass.data()))));
                    List<ImageScore> scores = Evaluation.run(
                            predictor, run.task(), samples, count -> run.pulse().reached(before + count, total));
                    save(run, pass.data(), pass.condition(), scores);
                }
                done += pass.data().samples();
            }
        }
    }

    /** Needs no model: it sums up the per-image results that evaluation kept. */
    private void scoreScenes(StageRun run, DataUse data) {
        String id = run.experiment().id();
        List<SampleRecord> records = inputs.records(run.experiment(), List.of(data));
        List<ImageScore> kept = evaluations.imageScores(id, data, Condition.CLEAN);
        var byScene = new TreeMap<String, List<ImageScore>>();
        for (int i = 0; i < records.size(); i++) {
            ImageScore score = kept.get(i);
            records.get(i)
                    .scenes()
                    .forEach(scene -> byScene.computeIfAbsent(scene, _ -> new ArrayList<>())
                            .add(score));
        }
        byScene.forEach((scene, scores) -> {
            Condition condition = Condition.inScene(scene);
            if (!evaluations.has(id, data, condition)) {
                save(run, data, condition, scores);
            }
        });
    }

    private void save(StageRun run, DataUse data, Condition condition, List<ImageScore> scores) {
        Assessment assessment = run.task().assess(scores, inputs.classes(run.experiment()));
        Score.Paper paper = run.spec()
                .model()
                .published(data.dataset(), data.samples())
                .filter(_ -> condition.equals(Condition.CLEAN) && data.overlap() == 0)
                .map(result -> new Score.Paper(result.source(), new TreeMap<>(result.metrics())))
                .orElse(null);
        evaluations.save(run.attempt(), new Findings(data, condition, scores, assessment, paper));
    }
}
