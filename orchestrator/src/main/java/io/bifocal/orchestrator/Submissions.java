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
import io.bifocal.registry.dataset.DatasetImport;
import io.bifocal.registry.dataset.DatasetImports;
import io.bifocal.registry.experiment.Lifecycle;
import io.bifocal.registry.experiment.NewExperiment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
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
     * @param folder an absolute path under a data root
     * @throws BadInputException if the name or the folder cannot be used
     */
    public DatasetImport addDataset(String name, Path folder) {
        Names.require("A dataset's name", name);
        if (!folder.isAbsolute()) {
            throw new BadInputException(folder + " is a relative path. Give the full path, as the workers see it.");
        }
        DatasetImport accepted = imports.create(name, roots.confine(folder));
        workflowStarter.wake();
        return accepted;
    }
}
