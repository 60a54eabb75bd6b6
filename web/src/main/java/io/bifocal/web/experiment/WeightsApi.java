package io.bifocal.web.experiment;

import io.bifocal.data.BadInputException;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.weights.WeightFiles;
import io.bifocal.web.http.Bodies;
import jakarta.servlet.http.HttpServletRequest;
import java.io.OutputStream;
import java.nio.file.Files;
import org.springframework.http.HttpStatus;
import org.springframework.util.unit.DataSize;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Takes files of weights for experiments to start from. */
@RestController
class WeightsApi {
    /** @param weights the value for an experiment's {@code weights} key */
    record Uploaded(String weights) {}

    private final ArtifactStore store;
    private final WeightFiles files;

    WeightsApi(ArtifactStore store, WeightFiles files) {
        this.store = store;
        this.files = files;
    }

    @PostMapping("/api/v1/weights")
    @ResponseStatus(HttpStatus.CREATED)
    Uploaded upload(HttpServletRequest request) {
        Artifact file = store.write(path -> {
            try (OutputStream out = Files.newOutputStream(path)) {
                Bodies.copy(request, out, DataSize.ofBytes(WeightFiles.MAX_BYTES));
            }
            if (Files.size(path) == 0) {
                throw new BadInputException("The body is empty. Send the file of weights as the body.");
            }
        });
        return new Uploaded(files.add(file));
    }
}
