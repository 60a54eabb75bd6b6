package io.bifocal.web.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.orchestrator.Submissions;
import io.bifocal.orchestrator.spec.Names;
import io.bifocal.registry.dataset.Comparison;
import io.bifocal.registry.dataset.DatasetImport;
import io.bifocal.registry.dataset.DatasetImports;
import io.bifocal.registry.dataset.DatasetVersion;
import io.bifocal.registry.dataset.Datasets;
import io.bifocal.web.http.Bodies;
import io.bifocal.web.http.Items;
import io.bifocal.web.http.NotFoundException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@RestController
@RequestMapping("/api/v1")
class DatasetApi {
    private final Submissions submissions;
    private final Datasets datasets;
    private final DatasetImports imports;
    private final Uploads uploads;

    DatasetApi(Submissions submissions, Datasets datasets, DatasetImports imports, Uploads uploads) {
        this.submissions = submissions;
        this.datasets = datasets;
        this.imports = imports;
        this.uploads = uploads;
    }

    @GetMapping("/datasets")
    Items<DatasetVersion> list() {
        return new Items<>(datasets.list());
    }

    @GetMapping("/datasets/{name}")
    Items<DatasetVersion> versions(@PathVariable String name) {
        List<DatasetVersion> versions = datasets.versions(name);
        if (versions.isEmpty()) {
            throw new NotFoundException("dataset", name);
        }
        return new Items<>(versions);
    }

    /** The import that made a version holds that version and its report. */
    @GetMapping("/datasets/{name}/versions/{version}")
    DatasetImport version(@PathVariable String name, @PathVariable String version) {
        return getImport(find(name + "@" + version).importId());
    }

    @GetMapping("/datasets/{name}/versions/{version}/changes")
    Comparison changes(@PathVariable String name, @PathVariable String version, @RequestParam String since) {
        return Comparison.of(find(since), find(name + "@" + version), datasets);
    }

    @PostMapping(path = "/datasets/{name}/versions", consumes = MediaType.APPLICATION_JSON_VALUE)
    ResponseEntity<DatasetImport> addFolder(@PathVariable String name, HttpServletRequest request) throws IOException {
        JsonNode body;
        try {
            body = JsonMapper.shared().readTree(Bodies.text(request));
        } catch (JacksonException e) {
            throw new BadInputException("The body must be JSON of the form {\"folder\": \"/path/on/the/server\"}.", e);
        }
        JsonNode description = body.path("description");
        if (body.hasNonNull("description") && !description.isString()) {
            throw new BadInputException("description must be the text of a dataset.yaml.");
        }
        return accepted(
                add(name, body.path("folder").asString(""), description.isString() ? description.asString() : null));
    }

    @PostMapping(
            path = "/datasets/{name}/versions",
            consumes = {"application/zip", "application/x-tar", "application/gzip"})
    ResponseEntity<DatasetImport> addArchive(
            @PathVariable String name,
            @RequestParam(required = false) @Nullable String description,
            HttpServletRequest request)
            throws IOException {
        return accepted(uploads.add(name, description, request));
    }

    @GetMapping("/imports/{id}")
    DatasetImport getImport(@PathVariable String id) {
        return imports.find(id).orElseThrow(() -> new NotFoundException("import", id));
    }

    DatasetImport add(String name, String folder, @Nullable String description) {
        if (folder.isBlank()) {
            throw new BadInputException(
                    "folder is required: the full path of the dataset on the server, or s3://BUCKET/FOLDER.");
        }
        return submissions.addDataset(name, folder, description);
    }

    /** @param reference {@code name@N}; {@code name@current} and {@code name} mean the version added last */
    private DatasetVersion find(String reference) {
        String wanted = reference.replaceFirst("@current$", "");
        String name = wanted.replaceFirst("@[0-9]+$", "");
        Names.require("A dataset's name", name);
        return versions(name).items().stream()
                .filter(version -> wanted.equals(name) || wanted.equals(version.reference()))
                .findFirst()
                .orElseThrow(() -> new NotFoundException("dataset version", reference));
    }

    private static ResponseEntity<DatasetImport> accepted(DatasetImport started) {
        return ResponseEntity.accepted()
                .location(URI.create("/api/v1/imports/" + started.id()))
                .body(started);
    }
}
