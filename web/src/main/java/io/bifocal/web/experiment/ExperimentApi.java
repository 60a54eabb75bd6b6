package io.bifocal.web.experiment;

import io.bifocal.data.BadInputException;
import io.bifocal.orchestrator.Submissions;
import io.bifocal.registry.Page;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.artifact.NamedArtifact;
import io.bifocal.registry.experiment.CurvePoint;
import io.bifocal.registry.experiment.Curves;
import io.bifocal.registry.experiment.Evaluations;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.ExperimentSummary;
import io.bifocal.registry.experiment.Experiments;
import io.bifocal.web.http.Bodies;
import io.bifocal.web.http.Items;
import io.bifocal.web.http.NotFoundException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import java.security.Principal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.http.ContentDisposition;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Curves and files have a second route outside the API, where the console's session is what admits a request. */
@RestController
class ExperimentApi {
    private static final String ROOT = "/api/v1/experiments";
    private static final int CURVE_POINTS = 1000;

    private final Submissions submissions;
    private final Experiments experiments;
    private final Curves curves;
    private final Evaluations evaluations;
    private final ArtifactStore store;

    ExperimentApi(
            Submissions submissions,
            Experiments experiments,
            Curves curves,
            Evaluations evaluations,
            ArtifactStore store) {
        this.submissions = submissions;
        this.experiments = experiments;
        this.curves = curves;
        this.evaluations = evaluations;
        this.store = store;
    }

    @PostMapping(ROOT)
    ResponseEntity<Experiment> submit(HttpServletRequest request, Principal caller) throws IOException {
        String file = Bodies.text(request);
        // Not bound by Spring, which would split a lone set=data.test=[a,b] at its comma.
        List<String> overrides = List.of(request.getParameterMap().getOrDefault("set", new String[0]));
        String id = submissions.submit(file, overrides, caller.getName());
        return ResponseEntity.created(URI.create(ROOT + "/" + id)).body(get(id));
    }

    @GetMapping(ROOT)
    Page<ExperimentSummary> list(@RequestParam @Nullable String after, @RequestParam(defaultValue = "50") int limit) {
        if (limit < 1 || limit > Experiments.MAX_PAGE) {
            throw new BadInputException(
                    "limit must be from 1 to %d, but is %d.".formatted(Experiments.MAX_PAGE, limit));
        }
        // A cursor is the id of its page's first experiment. An unknown one would start the list again.
        if (after != null && !after.isEmpty() && experiments.find(after).isEmpty()) {
            throw new BadInputException("after must be the `next` of an earlier page, but is '%s'.".formatted(after));
        }
        return experiments.list(after, limit);
    }

    @GetMapping(ROOT + "/{id}")
    Experiment get(@PathVariable String id) {
        return experiments.find(id).orElseThrow(() -> new NotFoundException("experiment", id));
    }

    @GetMapping({ROOT + "/{id}/curves", "/experiments/{id}/curves"})
    Items<CurvePoint> curves(@PathVariable String id) {
        return new Items<>(curves.read(get(id).id(), CURVE_POINTS));
    }

    @GetMapping(ROOT + "/{id}/details")
    Items<Evaluations.Details> details(@PathVariable String id) {
        return new Items<>(evaluations.details(get(id).id()));
    }

    @GetMapping({ROOT + "/{id}/artifacts/{name}", "/experiments/{id}/artifacts/{name}"})
    ResponseEntity<Resource> download(@PathVariable String id, @PathVariable String name) {
        NamedArtifact file =
                get(id).artifact(name).orElseThrow(() -> new NotFoundException("artifact", id + "/" + name));
        return ResponseEntity.ok()
                .contentType(MediaType.APPLICATION_OCTET_STREAM)
                .eTag(file.sha256())
                .headers(headers -> headers.setContentDisposition(
                        ContentDisposition.attachment().filename(file.name()).build()))
                .body(new FileSystemResource(store.path(file.sha256())));
    }
}
