package io.bifocal.orchestrator;

import io.bifocal.data.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.springframework.stereotype.Component;

/** The folders under which users may name datasets. */
@Component
public class DataRoots {
    private final List<Path> roots;

    DataRoots(OrchestratorProperties properties) {
        roots = properties.data().roots().stream()
                .map(Path::of)
                .map(DataRoots::real)
                .toList();
    }

    /**
     * The path with its links followed.
     *
     * @throws BadInputException if that lies under no root
     */
    public Path confine(Path path) {
        Path real = real(path);
        if (roots.stream().noneMatch(real::startsWith)) {
            throw new BadInputException(path + " is outside the data roots " + roots
                    + ". Move the data under one, or add its folder to BIFOCAL_DATA_ROOTS.");
        }
        return real;
    }

    /** Resolves as much as exists, so that the answer does not tell what exists outside the roots. */
    private static Path real(Path path) {
        Path absolute = path.toAbsolutePath();
        try {
            return absolute.toRealPath();
        } catch (IOException e) {
            Path parent = absolute.getParent();
            return parent == null
                    ? absolute
                    : real(parent).resolve(absolute.getFileName()).normalize();
        }
    }
}
