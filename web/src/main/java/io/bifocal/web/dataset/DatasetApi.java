package io.bifocal.web.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.orchestrator.Submissions;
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
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.JacksonException;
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

    @PostMapping(path = "/datasets/{name}/versions", consumes = MediaType.APPLICATION_JSON_VALUE)
    ResponseEntity<DatasetImport> addFolder(@PathVariable String name, HttpServletRequest request) throws IOException {
        String folder;
        try {
            folder = JsonMapper.shared()
                    .readTree(Bodies.text(request))
                    .path("folder")
                    .asString("");
        } catch (JacksonException e) {
            throw new BadInputException("The body must be JSON of the form {\"folder\": \"/path/on/the/server\"}.", e);
        }
        return accepted(add(name, folder));
    }

    @PostMapping(path = "/datasets/{name}/versions", consumes = "application/zip")
    ResponseEntity<DatasetImport> addArchive(@PathVariable String name, HttpServletRequest request) throws IOException {
        return accepted(uploads.add(name, request));
    }

    @GetMapping("/imports/{id}")
    DatasetImport getImport(@PathVariable String id) {
        return imports.find(id).orElseThrow(() -> new NotFoundException("import", id));
    }

    DatasetImport add(String name, String folder) {
        if (folder.isBlank()) {
            throw new BadInputException("folder is required: the full path of the dataset on the server.");
        }
        try {
            return submissions.addDataset(name, Path.of(folder));
        } catch (InvalidPathException e) {
            throw new BadInputException("The folder is not a valid path: " + e.getReason() + ".", e);
        }
    }

    private static ResponseEntity<DatasetImport> accepted(DatasetImport started) {
        return ResponseEntity.accepted()
                .location(URI.create("/api/v1/imports/" + started.id()))
                .body(started);
    }
}
