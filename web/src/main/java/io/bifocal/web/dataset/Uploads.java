package io.bifocal.web.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.orchestrator.DataRoots;
import io.bifocal.orchestrator.Submissions;
import io.bifocal.orchestrator.spec.Names;
import io.bifocal.registry.dataset.DatasetImport;
import io.bifocal.registry.dataset.DatasetImports;
import io.bifocal.web.http.Bodies;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.MediaType;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.unit.DataSize;

/** Keeps each uploaded dataset in a folder of its own until a worker has imported it. */
@Component
class Uploads {
    private static final DataSize LARGEST = DataSize.ofGigabytes(16);
    private static final String PREFIX = "upload-";
    /** The file in an upload's folder that holds the id of its import. */
    private static final String IMPORT = "import";

    private static final Duration ABANDONED = Duration.ofDays(2);

    private final Path root;
    private final Submissions submissions;
    private final DatasetImports imports;

    Uploads(
            @Value("${BIFOCAL_UPLOADS:}") String folder,
            DataRoots roots,
            Submissions submissions,
            DatasetImports imports)
            throws IOException {
        if (folder.isBlank()) {
            throw new BadInputException("Set BIFOCAL_UPLOADS to a folder under one of the data roots.");
        }
        this.root = Files.createDirectories(roots.confine(Path.of(folder)));
        this.submissions = submissions;
        this.imports = imports;
    }

    DatasetImport add(String name, @Nullable String description, HttpServletRequest request) throws IOException {
        Names.require("A dataset's name", name);
        Path upload = Files.createDirectory(root.resolve(PREFIX + UUID.randomUUID()));
        DatasetImport started;
        try {
            Path archive = upload.resolve("archive");
            try (OutputStream out = Files.newOutputStream(archive)) {
                Bodies.copy(request, out, LARGEST);
            }
            var unpacking = new Unpacking(archive, upload.resolve("files"));
            switch (MediaType.parseMediaType(request.getContentType()).getSubtype()) {
                case "zip" -> Zip.unpack(archive, unpacking);
                case "gzip" -> Tar.unpack(archive, true, unpacking);
                default -> Tar.unpack(archive, false, unpacking);
            }
            Files.delete(archive);
            started = submissions.addDataset(name, unpacking.dataset().toString(), description);
        } catch (IOException | RuntimeException e) {
            FileSystemUtils.deleteRecursively(upload);
            throw e;
        }
        Files.writeString(upload.resolve(IMPORT), started.id());
        return started;
    }

    @Scheduled(fixedDelayString = "30s")
    void sweep() throws IOException {
        try (DirectoryStream<Path> uploads = Files.newDirectoryStream(root, PREFIX + "*")) {
            for (Path upload : uploads) {
                if (spent(upload)) {
                    FileSystemUtils.deleteRecursively(upload);
                }
            }
        }
    }

    /** An upload with no import is still arriving, or was left by a server that died. */
    private boolean spent(Path upload) throws IOException {
        Path id = upload.resolve(IMPORT);
        return Files.exists(id)
                ? imports.find(Files.readString(id))
                        .filter(found -> found.status().finished())
                        .isPresent()
                : Files.getLastModifiedTime(upload)
                        .toInstant()
                        .isBefore(Instant.now().minus(ABANDONED));
    }
}
