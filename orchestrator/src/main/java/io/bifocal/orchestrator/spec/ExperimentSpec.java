package io.bifocal.orchestrator.spec;

import io.bifocal.data.BadInputException;
import io.bifocal.models.Model;
import io.bifocal.models.Recipe;
import io.bifocal.models.Settings;
import io.bifocal.orchestrator.OrchestratorProperties;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.StageName;
import java.text.Normalizer;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An experiment file with its meaning. docs/experiments.md describes the keys. */
public record ExperimentSpec(
        String name,
        Model model,
        WeightSource weights,
        DataSpec data,
        Recipe training,
        Robustness robustness,
        ExportFormats export,
        Register register,
        Pools pools) {

    static final List<String> SECTIONS =
            List.of("name", "model", "weights", "data", "training", "robustness", "export", "register", "pools");

    private static final int MAX_NAME = 200;

    public record ExportFormats(boolean onnx) {}

    /** @param name the registered model that gets a new version */
    public record Register(String name) {
        public Register {
            Names.require("name", name);
        }
    }

    public record Pools(String train, String evaluate, String robustness, String export) {
        public Pools {
            Names.require("train", train);
            Names.require("evaluate", evaluate);
            Names.require("robustness", robustness);
            Names.require("export", export);
        }
    }

    public ExperimentSpec {
        if (name.isBlank() || name.length() > MAX_NAME || !name.matches("[^\\p{Cc}\\p{Cs}]*")) {
            throw new BadInputException("name must be one line of 1 to " + MAX_NAME + " characters.");
        }
    }

    /** The experiment as it was resolved at submission. */
    public static ExperimentSpec of(Experiment experiment) {
        Map<String, Object> keys = experiment.spec();
        return complete(
                keys,
                model(keys),
                WeightSource.parse(keys.get("weights")),
                data(keys),
                new OrchestratorProperties.Pools("cpu", "cpu"));
    }

    static Model model(Map<String, ?> keys) {
        return Model.of(SpecFile.section(keys.get("model"), "model"));
    }

    static DataSpec data(Map<String, ?> keys) {
        return override(DataSpec.NONE, keys, "data");
    }

    /** Fills in the sections whose defaults follow from the model and the data. */
    static ExperimentSpec complete(
            Map<String, ?> keys, Model model, WeightSource weights, DataSpec data, OrchestratorProperties.Pools usual) {
        Object given = keys.get("name");
        if (given != null && !(given instanceof String)) {
            throw new BadInputException("name must be text. Put it in quotes.");
        }
        String name = given == null
                ? data.train().getFirst().replaceFirst("@.*", "-" + model.name())
                : Normalizer.normalize(given.toString().strip(), Normalizer.Form.NFC);
        String trainPool =
                String.valueOf(SpecFile.section(keys.get("pools"), "pools").getOrDefault("train", usual.train()));
        trainPool = Names.isValid(trainPool) ? trainPool : usual.train();
        return new ExperimentSpec(
                name,
                model,
                weights,
                data,
                override(model.recipe(), keys, "training"),
                Robustness.of(SpecFile.section(keys.get("robustness"), "robustness")),
                override(new ExportFormats(true), keys, "export"),
                override(new Register(Names.derive(name, model.name())), keys, "register"),
                override(new Pools(trainPool, trainPool, trainPool, usual.export()), keys, "pools"));
    }

    /** Every key with its value. Submitting them repeats the experiment, whatever the defaults have become. */
    public Map<String, Object> keys() {
        var keys = new LinkedHashMap<String, Object>();
        keys.put("name", name);
        keys.put("model", model.keys());
        keys.put("weights", weights.toString());
        keys.put("data", Settings.toMap(data));
        keys.put("training", Settings.toMap(training));
        keys.put("robustness", Settings.toMap(robustness));
        keys.put("export", Settings.toMap(export));
        keys.put("register", Settings.toMap(register));
        keys.put("pools", Settings.toMap(pools));
        return keys;
    }

    public Set<StageName> skippedStages() {
        var skipped = new HashSet<StageName>();
        if (data.test().isEmpty() && data.validate().isEmpty()) {
            skipped.addAll(Set.of(StageName.EVALUATE, StageName.ROBUSTNESS));
        }
        if (robustness.corruptions().isEmpty() && !robustness.scenes()) {
            skipped.add(StageName.ROBUSTNESS);
        }
        if (!export.onnx()) {
            skipped.add(StageName.EXPORT);
        }
        return skipped;
    }

    /** The pool of each stage that needs one and is to run. */
    public Map<StageName, String> stagePools() {
        var stages = new EnumMap<>(Map.of(
                StageName.TRAIN,
                pools.train(),
                StageName.EVALUATE,
                pools.evaluate(),
                StageName.ROBUSTNESS,
                pools.robustness(),
                StageName.EXPORT,
                pools.export()));
        stages.keySet().removeAll(skippedStages());
        return stages;
    }

    private static <R extends Record> R override(R defaults, Map<String, ?> keys, String section) {
        return Settings.override(defaults, SpecFile.section(keys.get(section), section), section);
    }
}
