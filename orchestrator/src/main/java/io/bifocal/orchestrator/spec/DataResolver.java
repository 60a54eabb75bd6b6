package io.bifocal.orchestrator.spec;

import static java.util.Objects.requireNonNull;

import io.bifocal.data.BadInputException;
import io.bifocal.models.Model;
import io.bifocal.models.layers.Sensor;
import io.bifocal.registry.dataset.DatasetVersion;
import io.bifocal.registry.dataset.Datasets;
import io.bifocal.registry.experiment.DataUse;
import io.bifocal.registry.experiment.DataUse.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Pins an experiment's data to dataset versions, and refuses data on which its scores would mislead. */
@Component
class DataResolver {
    private static final List<String> HELD_OUT = List.of("test", "val");

    record Resolved(List<DataUse> uses, List<String> classes, List<String> notes) {}

    private record Choice(Role role, SplitReference split) {}

    private final Datasets datasets;
    private final Leaks leaks;

    DataResolver(Datasets datasets, Leaks leaks) {
        this.datasets = datasets;
        this.leaks = leaks;
    }

    /**
     * @param testGiven whether the file has a {@code test} key; if not, held-out splits are looked for
     * @param parentId the experiment whose weights this one starts from
     */
    Resolved resolve(DataSpec data, boolean testGiven, Model model, @Nullable String parentId) {
        List<Choice> choices = choose(data, testGiven);

        var uses = new ArrayList<DataUse>();
        for (Choice choice : choices) {
            requireFit(choice, model);
            DatasetVersion version = choice.split().version();
            String split = choice.split().split();
            uses.add(new DataUse(
                    uses.size(),
                    choice.role(),
                    label(choice.split(), choices),
                    version.id(),
                    version.name(),
                    version.version(),
                    version.digest(),
                    split,
                    requireNonNull(version.splits().get(split)),
                    0,
                    0));
        }
        var mixture = new Mixture(
                versions(choices, role -> role == Role.TRAIN), versions(choices, role -> role != Role.TRAIN));
        var notes = new ArrayList<>(mixture.classNotes());
        if (model.sensors().includes(Sensor.AUX)) {
            notes.addAll(mixture.sensorNotes(datasets));
        }
        Leaks.Measured measured = leaks.measure(uses, parentId, data.allowOverlap());
        notes.addAll(measured.notes());
        return new Resolved(measured.uses(), mixture.classes().names(), notes);
    }

    private static List<DatasetVersion> versions(List<Choice> choices, Predicate<Role> role) {
        return choices.stream()
                .filter(choice -> role.test(choice.role()))
                .map(choice -> choice.split().version())
                .distinct()
                .toList();
    }

    private List<Choice> choose(DataSpec data, boolean testGiven) {
        if (data.train().isEmpty()) {
            throw new BadInputException("data.train is required, as in `data: {train: NAME/train}`.");
        }
        List<SplitReference> train = resolve(data.train(), List.of("train"), Role.TRAIN);
        List<SplitReference> validate = resolve(data.validate(), HELD_OUT.reversed(), Role.VALIDATE);
        List<SplitReference> test =
                testGiven ? resolve(data.test(), HELD_OUT, Role.TEST) : usualTest(train, validate, data.allowOverlap());
        for (SplitReference split : validate) {
            if (test.contains(split)) {
                throw new BadInputException("data.validate and data.test both name " + split
                        + ". A split that chooses the best epoch cannot also test it.");
            }
        }
        var choices = new ArrayList<Choice>();
        train.forEach(split -> choices.add(new Choice(Role.TRAIN, split)));
        validate.forEach(split -> choices.add(new Choice(Role.VALIDATE, split)));
        test.forEach(split -> choices.add(new Choice(Role.TEST, split)));
        return choices;
    }

    private List<SplitReference> resolve(List<String> references, List<String> usualSplits, Role role) {
        return references.stream()
                .map(text -> SplitReference.resolve(text, usualSplits, "data." + role, datasets))
                .distinct()
                .toList();
    }

    private static List<SplitReference> usualTest(
            List<SplitReference> train, List<SplitReference> validate, boolean allowOverlap) {
        List<SplitReference> heldOut = train.stream()
                .map(SplitReference::version)
                .distinct()
                .flatMap(version -> HELD_OUT.stream()
                        .filter(version.splits()::containsKey)
                        .map(split -> new SplitReference(version, split))
                        .filter(split -> !train.contains(split) && !validate.contains(split))
                        .limit(1))
                .toList();
        return heldOut.isEmpty() && validate.isEmpty() && allowOverlap ? train : heldOut;
    }

    private static void requireFit(Choice choice, Model model) {
        DatasetVersion version = choice.split().version();
        String subject = "data." + choice.role() + " names " + choice.split();
        if (!version.task().equals(model.task().name())) {
            throw new BadInputException("%s, which is %s data, but %s is a %s model."
                    .formatted(
                            subject, version.task(), model.name(), model.task().name()));
        }

        for (Sensor sensor : Sensor.values()) {
            if (model.sensors().includes(sensor) && !version.sensors().contains(sensor.toString())) {
                throw new BadInputException(
                        "%s, which has no %s images, but the model reads them. Use a model that reads %s alone."
                                .formatted(subject, sensor, version.sensors().getFirst()));
            }
        }
    }

    /** {@code name/split}, with the version only where two would otherwise share a label. */
    private static String label(SplitReference split, List<Choice> all) {
        boolean ambiguous = all.stream()
                        .filter(other -> other.role() != Role.TRAIN)
                        .map(Choice::split)
                        .filter(other ->
                                other.version().name().equals(split.version().name())
                                        && other.split().equals(split.split()))
                        .count()
                > 1;
        return ambiguous ? split.toString() : split.version().name() + "/" + split.split();
    }
}
