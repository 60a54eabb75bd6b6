package io.bifocal.orchestrator;

import io.bifocal.data.BadInputException;
import io.bifocal.models.Model;
import io.bifocal.orchestrator.spec.ExperimentSpec;
import io.bifocal.orchestrator.spec.Names;
import io.bifocal.orchestrator.spec.SpecFile;
import io.bifocal.orchestrator.spec.SpecResolver;
import io.bifocal.orchestrator.workflow.ExperimentPlan;
import io.bifocal.registry.Chore;
import io.bifocal.registry.Ids;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.artifact.S3Address;
import io.bifocal.registry.dataset.DatasetImport;
import io.bifocal.registry.dataset.DatasetImports;
import io.bifocal.registry.experiment.Lifecycle;
import io.bifocal.registry.experiment.NewExperiment;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Accepts experiments and datasets. Once a call returns, the work is in Postgres and will be run exactly once. */
@Component
public class Submissions {
    private final SpecResolver resolver;
    private final Lifecycle lifecycle;
    private final ArtifactStore store;
    private final DatasetImports imports;
    private final DataRoots roots;
    private final Chore workflowStarter;

    Submissions(
            SpecResolver resolver,
            Lifecycle lifecycle,
            ArtifactStore store,
            DatasetImports imports,
            DataRoots roots,
            Chore workflowStarter) {
        this.resolver = resolver;
        this.lifecycle = lifecycle;
        this.store = store;
        this.imports = imports;
        this.roots = roots;
        this.workflowStarter = workflowStarter;
    }

    /**
     * Queues an experiment and returns its id.
     *
     * @param file an experiment file in YAML or JSON
     * @param overrides each {@code section.key=value}
     * @throws BadInputException naming the key that is wrong; nothing is then stored
     */
    public String submit(String file, List<String> overrides, String submittedBy) {
        SpecFile source = SpecFile.read(file, overrides);
        SpecResolver.Resolved resolved = resolver.resolve(source);
        ExperimentSpec spec = resolved.spec();
        Model model = spec.model();
        Artifact specFile = store.write(path -> Files.writeString(path, SpecFile.toYaml(spec.keys())));
        String id = Ids.next();
        var pools = new LinkedHashMap<String, String>();
        spec.stagePools().forEach((stage, pool) -> pools.put(stage.toString(), pool));
        lifecycle.create(
                id,
                new NewExperiment(
                        spec.name(),
                        model.name(),
                        model.preset(),
                        model.task().name(),
                        model.task().headline(),
                        source.text(),
                        spec.keys(),
                        specFile,
                        resolved.data(),
                        resolved.weights(),
                        resolved.notes(),
                        spec.stagePools(),
                        spec.skippedStages(),
                        submittedBy),
                new ExperimentPlan(id, pools));
        workflowStarter.wake();
        return id;
    }

    /**
     * Queues the making of a dataset version. Follow it with {@link DatasetImports#find}.
     *
     * @param source an absolute path or an S3 prefix, under a data root
     * @param description a dataset.yaml to use in place of the source's own
     * @throws BadInputException if the name or the source cannot be used
     */
    public DatasetImport addDataset(String name, String source, @Nullable String description) {
        Names.require("A dataset's name", name);
        if (description != null && description.indexOf('\0') >= 0) {
            throw new BadInputException("The description is not text. Save it as UTF-8.");
        }
        Object confined =
                S3Address.isOne(source) ? roots.confine(S3Address.parse(source)) : roots.confine(folder(source));
        DatasetImport accepted = imports.create(name, confined.toString(), description);
        workflowStarter.wake();
        return accepted;
    }

    private static Path folder(String source) {
        if (!source.startsWith("/")) {
            throw new BadInputException(source + " is not a full path, as the workers see it, nor s3://BUCKET/FOLDER.");
        }
        try {
            return Path.of(source);
        } catch (InvalidPathException e) {
            throw new BadInputException("The folder is not a valid path: " + e.getReason() + ".", e);
        }
    }
}
